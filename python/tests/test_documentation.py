import ast
import re
from pathlib import Path

import pytest

import ilsvm
from ilsvm import _core
from ilsvm._settings import keys_of

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/python.md").read_text()


def examples():
    return re.findall(r"^```python\n(.*?)^```", PAGE, flags=re.MULTILINE | re.DOTALL)


def test_the_examples_run_in_order():
    namespace = {}
    offline = [example for example in examples() if "load_dataset" not in example]
    assert offline
    for example in offline:
        exec(example, namespace)


def test_the_example_with_catalogue_data_runs():
    (example,) = (example for example in examples() if "load_dataset" in example)
    try:
        exec(example, {"ilsvm": ilsvm})
    except ilsvm.InputError as error:
        if "ILSVM_OFFLINE" not in str(error):
            raise
        pytest.skip("its data is not on this machine")


def test_the_page_gives_each_parameters_key():
    listed = dict(re.findall(r"^\| `(\w+)` \| `([\w.]+)` \|", PAGE, flags=re.MULTILINE))
    assert listed == keys_of(ilsvm.ILSVMClassifier) | keys_of(ilsvm.ILSVMRegressor)


def assert_declared(body, owner):
    """The stub has the owner's public names, and its functions' argument names."""
    nodes = {getattr(node, "name", None) or node.target.id: node for node in body if is_declaration(node)}
    assert {name for name in nodes if name[0] != "_"} == {name for name in vars(owner) if name[0] != "_"}
    for name, node in nodes.items():
        actual = getattr(owner, "__new__" if name == "__init__" else name)
        if isinstance(node, ast.ClassDef):
            assert_declared(node.body, actual)
        elif hasattr(actual, "__nb_signature__"):
            arguments = [argument.arg for argument in node.args.args if argument.arg != "self"]
            bound = re.findall(r"(?:\(|, )(\w+): ", actual.__nb_signature__[-1][0])
            assert [argument for argument in bound if argument != "cls"] == arguments


def is_declaration(node):
    return isinstance(node, ast.ClassDef | ast.FunctionDef | ast.AnnAssign)


def test_the_stub_matches_the_extension():
    assert_declared(ast.parse(Path(ilsvm.__file__).with_name("_core.pyi").read_text()).body, _core)


def test_the_citation_names_this_version():
    assert f"\nversion: {ilsvm.__version__}\n" in (ROOT / "CITATION.cff").read_text()
