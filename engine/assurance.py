"""Who vouches for the nodes' evidence, and what that allows a rating to prove."""

from clusteraudit.engine.result import Assurance, Rating
from clusteraudit.engine.tier_model import Tier


def with_assurance(rating: Rating, assurance: Assurance | None, needs_nodes: bool) -> Rating:
    """With `needs_nodes`, an audit that read no node can show a failure but prove no tier."""
    rating = rating.model_copy(update={"assurance": assurance})
    if needs_nodes and assurance is Assurance.NONE and rating.ceiling is not Tier.UNDERPERFORM:
        rating.proven, rating.provisional = None, True
    return rating
