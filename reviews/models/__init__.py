from reviews.models import design
from reviews.models.application import Application
from reviews.models.clock import InformationRequest, ReviewPeriod
from reviews.models.comments import ChecklistMark, Comment, CommentRound, StandardText
from reviews.models.decisions import Contribution, Decision, Determination, ReviewTime
from reviews.models.submissions import Submission, WorkingCopy

__all__ = [
    "Application",
    "ChecklistMark",
    "Comment",
    "CommentRound",
    "Contribution",
    "Decision",
    "Determination",
    "InformationRequest",
    "ReviewPeriod",
    "ReviewTime",
    "StandardText",
    "Submission",
    "WorkingCopy",
    "design",
]
