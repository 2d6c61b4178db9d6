"""The page's explanations, in the order of its switches."""

PURPOSE = (
    "A matrix holds the scores of training on one language and testing on another. "
    "Methods are ranked by how well they predict scores that were hidden from them."
)

METRICS = {
    "skill": "The share of the squared error of two-way-means, a model with no features, that the method "
    "removes. 1 is perfect, 0 means that features added nothing, and below 0 they did harm.",
    "within-skill": "Skill after each target's mean error is removed, so that knowing how hard a target is "
    "earns nothing.",
    "macro-skill": "The mean of skill over the held-out groups, so that a large group counts only once.",
    "pearson": "The correlation of predicted and measured scores over all pairs. It can be high without any "
    "features: compare it with the controls.",
    "macro-pearson": "The mean of Pearson's correlation over the held-out groups.",
    "r2": "The share of the variance in measured scores that the predictions explain.",
    "rmse": "The root mean squared error, in the matrix's units, or in logs if it is scored in logs.",
    "mae": "The mean absolute error, in the matrix's units, or in logs if it is scored in logs.",
    "regret": "What a new target loses by taking the source that the method puts first. 0 is the best source "
    "and 1 is a random one.",
    "ndcg@3": "How good the method's top three sources for a new target are. 1 is the best three, in order.",
    "spearman": "The rank correlation of predicted and measured scores over a new target's sources, averaged "
    "over targets. 1 is the true order and 0 is a random one.",
    "coverage": "The share of measured scores inside the method's own 90% intervals. Near 0.9 is right.",
    "width": "The mean width of the method's own 90% intervals.",
}

VIEWS = {
    "all": "Every prediction. A pair that is predicted more than once still weighs 1.",
    "new-source": "Pairs whose source was held out and whose target was seen in training.",
    "new-target": "Pairs whose target was held out and whose source was seen in training.",
    "both-new": "Pairs with both languages held out.",
    "paper": "Keeps one of each pair's two predictions, as Harmsen et al. (2026) do. Which one depends on "
    "the order of the languages, so use it only to compare with that paper.",
}

TERMS = {
    "matrix": "Measured scores for one task and model: train on a source language, test on a target.",
    "protocol": "The rule for which scores are hidden from a method, for it to predict.",
    "interval": "95%, from leaving out each language in turn, as a source and as a target. Under loso and "
    "lofo whole groups are left out, and the languages of the largest.",
    "tied": "The paired difference from the best is not significant at 5%. Two bars can overlap without "
    "a tie, because pairing cancels what the methods share. A method whose score hangs on a few languages "
    "has a long bar, and can be tied from far behind. Differences in Pearson are not tested.",
    "control": "A baseline for the other methods to beat. Controls are ranked along with them.",
    "uses": "What a method sees beyond public facts and text: the matrix's own columns, a pretrained model, "
    "other studies' scores, or a side matrix. Compare methods that use the same.",
    "developed on": "Choices in the method were made on these matrices, so its scores there may flatter it.",
    "not re-run": "The predictions were made elsewhere, so xlbench cannot tell what the method saw.",
    "ranker": "A method that orders sources and predicts no scores. It has regret, ndcg@3 and spearman only.",
    "suite": "The unweighted mean over its matrices. A method that lacks one of them is not ranked.",
    "CPU time": "For fitting and predicting all folds, on the machine that ran the method. Computing the "
    "features is not counted.",
}

USES = {
    "own-columns": "Uses the matrix's own feature columns",
    "model": "Uses a pretrained model",
    "other-studies": "Uses the scores of other studies",
    "side-matrix": "Uses a side matrix",
}

SUBMITTING = (
    ("Install xlbench.", "pip install ."),
    ("Start from a working method, and edit it.", "xlbench new predictor my-idea\npip install -e ./my-idea"),
    ("Run it on the suite, which writes its entry.", 'xlbench submit my-idea --author "Your Name"'),
    ("Rebuild the leaderboard.", "xlbench leaderboard"),
)

STALE = (
    "These ran with older data, protocols or scoring, so they are never ranked with the current ones. "
    "Submitting a method again brings it back."
)
