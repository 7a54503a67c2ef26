"""The features of Brand and van der Merwe and of Schwartz et al., for many comments at once."""

from readworthy_worker.features.batch import Batch, chunked, describe
from readworthy_worker.features.context import POSITION_FEATURES, THREAD_FEATURES
from readworthy_worker.features.families import FAMILIES
from readworthy_worker.features.style import TEXT_FEATURES
from readworthy_worker.features.vocabulary import Vocabulary

__all__ = [
    "FAMILIES",
    "POSITION_FEATURES",
    "TEXT_FEATURES",
    "THREAD_FEATURES",
    "Batch",
    "Vocabulary",
    "chunked",
    "describe",
]
