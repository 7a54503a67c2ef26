"""Models as data, and scoring with them. Nothing here imports scikit-learn."""

from readworthy_worker.models.model import Model
from readworthy_worker.models.storage import ModelFormatError

__all__ = ["Model", "ModelFormatError"]
