"""Fit the weights that tell a sentence's role, and write them into the package: python benchmarks/fit_roles.py"""

from collections.abc import Iterator
from importlib.resources import files

import numpy as np
from labelled import OWN_CASES
from scipy.sparse import hstack
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.preprocessing import normalize

from chatproof.model.settings import Models
from chatproof.validators.meaning.inference import embed
from chatproof.validators.non_answers.roles import WEIGHTS, wording

# The sections of the refusals' examples that are used, each with its role here.
SHARED = {"declines": "declines", "limits": "limits", "explains": "offers", "redirects": "redirects"}
# Beside the words, which have a length of 1 too. Other languages have little but the embedding.
EMBEDDING_SCALE = 1.4


def main() -> None:
    refusals = (files("chatproof.validators.refusals") / "examples.txt").read_text(encoding="utf-8")
    examples = {sentence: SHARED[role] for sentence, role in read(refusals) if role in SHARED}
    examples |= read((OWN_CASES / "non-answers/sentences.txt").read_text(encoding="utf-8"))
    counter = CountVectorizer(analyzer=wording, min_df=2)
    words = normalize(counter.fit_transform(examples))
    vectors, roles = EMBEDDING_SCALE * np.stack(embed(Models().roles, list(examples))), list(examples.values())
    signals = hstack([vectors, words]).tocsr()
    model = LogisticRegression(C=15, class_weight="balanced", max_iter=2000)
    accuracy = cross_val_score(model, signals, roles, cv=StratifiedKFold(5, shuffle=True, random_state=0)).mean()
    print(f"{len(roles)} sentences; {accuracy:.0%} get their own role in cross-validation")
    model.fit(signals, roles)
    of_embedding, of_words = np.split(model.coef_.T, [vectors.shape[1]])
    np.savez_compressed(
        str(WEIGHTS),
        roles=model.classes_,
        base=model.intercept_,
        of_embedding=(EMBEDDING_SCALE * of_embedding).astype(np.float32),
        words=counter.get_feature_names_out().astype(str),
        of_words=of_words.astype(np.float16),
    )


def read(text: str) -> Iterator[tuple[str, str]]:
    """Yields each sentence with the name of its section."""
    section = ""
    for line in text.splitlines():
        if line.startswith("["):
            section = line.strip("[]")
        elif line and not line.startswith("#"):
            yield line, section


if __name__ == "__main__":
    main()
