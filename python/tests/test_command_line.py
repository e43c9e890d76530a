"""Python and the program make the same models, and read each other's."""

import io
import json
import resource
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

import ilsvm


def assert_same_model(first, second):
    """Compares all but how the training file was laid out."""
    with np.load(first) as one, np.load(second) as other:
        assert one.files == other.files
        for name in set(one.files) - {"manifest.json", "SHA256SUMS"}:
            np.testing.assert_array_equal(one[name], other[name], err_msg=name)
        manifests = [json.loads(file["manifest.json"]) for file in (one, other)]
    for manifest in manifests:
        del manifest["schema"]["layout"]
    assert manifests[0] == manifests[1]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    ("estimator", "keys"),
    [
        (ilsvm.ILSVMClassifier(), []),
        (ilsvm.ILSVMClassifier(method="mean-field", C=2), ["inference.method=mean-field", "model.C=2"]),
        (ilsvm.MultiTaskILSVMClassifier(random_state=3), ["model.type=mt-ilsvm", "seed=3"]),
    ],
)
def test_a_frame_and_its_file_give_the_same_model(survey, program, estimator, keys):
    survey.to_csv("survey.csv", index=False)
    program("train", "data.train=survey.csv", "data.target=reply", "data.test=none", *keys, "--out", "run")
    X, y = survey.drop(columns="reply"), survey.reply
    estimator.fit(X, y).save("python.ilsvm")
    assert_same_model("python.ilsvm", "run/model.ilsvm")
    pd.testing.assert_frame_equal(
        pd.DataFrame(estimator.trace_), pd.read_csv("run/trace.csv"), check_dtype=False
    )

    loaded = ilsvm.load_model("run")
    assert type(loaded) is type(estimator)
    np.testing.assert_array_equal(loaded.decision_function(survey), estimator.decision_function(X))
    clone(loaded).fit(X, y).save("again.ilsvm")
    assert_same_model("again.ilsvm", "run/model.ilsvm")


def test_the_program_knows_the_names_that_python_saw(survey, program):
    model = ilsvm.ILSVMClassifier().fit(survey.drop(columns="reply"), survey.reply)
    model.save("model.ilsvm")
    survey[survey.columns[::-1]].to_csv("new.csv", index=False)
    answers = pd.read_csv(io.StringIO(program("predict", "model.ilsvm", "new.csv")))
    assert list(answers.reply) == list(model.predict(survey))
    metrics = json.loads(program("evaluate", "model.ilsvm", "new.csv"))
    assert metrics["accuracy"] == pytest.approx(model.score(survey, survey.reply))


def test_the_program_takes_unnamed_columns_by_position(clouds, program):
    X, y = clouds
    X = X.astype(np.float64) + np.array([1e12, 0, 0, 0, 0, 0])
    model = ilsvm.ILSVMClassifier().fit(X, y)
    model.save("model.ilsvm")
    np.save("X.npy", X)
    assert program("predict", "model.ilsvm", "X.npy").split()[1:] == list(model.predict(X))


def test_tasks_pass_both_ways(schools, program):
    schools.to_csv("schools.csv", index=False)
    keys = ["data.target=mark", "data.task=school", "data.test=none", "model.type=mt-ilsvm"]
    program("train", "data.train=schools.csv", *keys, "--out", "run")
    model = ilsvm.MultiTaskILSVMRegressor(task_column="school").fit(
        schools.drop(columns="mark"), schools.mark
    )
    model.save("python.ilsvm")
    assert_same_model("python.ilsvm", "run/model.ilsvm")
    np.testing.assert_array_equal(ilsvm.load_model("run").predict(schools), model.predict(schools))


def test_classes_are_sorted_whatever_order_the_file_declares():
    rows = "".join(f"{x},{'9' if x < 10 else '10' if x < 20 else '2'}\n" for x in range(29, -1, -1))
    Path("a.arff").write_text(f"@relation r\n@attribute x numeric\n@attribute y {{10,9,2}}\n@data\n{rows}")
    model = ilsvm.train({"data": {"train": "a.arff", "test": "none"}, "model.type": "svm"}).estimator
    assert list(model.classes_) == [2, 9, 10]
    assert list(model.predict([[0], [29]])) == [9, 2]
    assert list(model.decision_function([[0], [29]]).argmax(axis=1)) == [1, 0]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_a_config_runs_as_the_program_runs_it(survey, program):
    Path("study").mkdir()
    survey.to_csv("study/survey.csv", index=False)
    Path("study/config.yaml").write_text("data: {train: survey.csv, target: reply}\nmodel: {C: 1}\n")
    run = ilsvm.train(Path("study/config.yaml"), {"model.C": 3}, out="python")
    program("train", "study/config.yaml", "model.C=3", "--out", "program")
    assert (run.folder / "model.ilsvm").read_bytes() == Path("program/model.ilsvm").read_bytes()
    assert run.metrics == json.loads((run.folder / "metrics.json").read_text())
    with pytest.raises(ilsvm.InputError, match="python"):
        ilsvm.train("study/config.yaml", out="python")


def test_bad_files_raise_ordinary_exceptions(clouds):
    model = ilsvm.IndianBuffetFeatures().fit(clouds[0])
    model.save("model.ilsvm")
    np.testing.assert_array_equal(
        ilsvm.load_model("model.ilsvm").transform(clouds[0]), model.transform(clouds[0])
    )
    Path("cut.ilsvm").write_bytes(Path("model.ilsvm").read_bytes()[:-100])
    with pytest.raises(ValueError, match=r"cut\.ilsvm"):
        ilsvm.load_model("cut.ilsvm")

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        with pytest.raises(OSError, match=r"model\.ilsvm"):
            model.save("model.ilsvm")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
