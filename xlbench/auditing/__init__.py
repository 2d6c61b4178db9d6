"""`xlbench audit`: is a method's score real?"""

from .auditor import audit, examine
from .outcome import Audit

__all__ = ["Audit", "audit", "examine"]
