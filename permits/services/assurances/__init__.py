"""Financial assurances (195-8C). The steps that other packages call most are named here too."""

from permits.services.assurances.draws import draw, give_draw_notice
from permits.services.assurances.estimates import estimate_total
from permits.services.assurances.receiving import receive
from permits.services.assurances.releases import check_release_part, pay_out, release_part
from permits.services.assurances.replacing import complete_replacement, receive_replacement, replacement_cents

__all__ = [
    "check_release_part",
    "complete_replacement",
    "draw",
    "estimate_total",
    "give_draw_notice",
    "pay_out",
    "receive",
    "receive_replacement",
    "release_part",
    "replacement_cents",
]
