# A coin fell heads four times in five. With no constraints, RegBayes is Bayes' rule.
models: [tails-heavy, fair, heads-heavy]  # heads with probability 0.2, 0.5 and 0.8
prior: [0.25, 0.5, 0.25]
likelihood: [0.00128, 0.03125, 0.08192]   # p^4 (1 - p)
