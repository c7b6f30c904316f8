"""The players whom no claimed result has checked (グレー), and those on whom the seers agree (確白)."""

from wolfdesk.game.roles import Power, Role, Seat, Species
from wolfdesk.reasoning.ledger import Ledger


def greys(claims: Ledger) -> list[Seat]:
    """The living players who claim no power and on whom nobody has given a result."""
    checked = {result.target for result in claims.results}
    return [s for s in claims.alive if s not in checked and claims.role_of(s) in (None, Role.VILLAGER)]


def agreed(claims: Ledger, species: Species) -> list[Seat]:
    """The living players to whom every claimed seer, dead or alive, has given this result."""
    seers = {claim.seat for claim in claims.claims if claim.role.power is Power.DIVINE}
    given = {(r.seat, r.target) for r in claims.results if r.role is Role.SEER and r.species is species}
    others = (seat for seat in claims.alive if seers and seat not in seers)
    return [seat for seat in others if all((seer, seat) in given for seer in seers)]
