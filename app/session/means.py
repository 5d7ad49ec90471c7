"""What is offered when a purse is too light."""

from collections.abc import Callable
from functools import partial

from app.session.controller import Controller
from app.trade.purse import Means, TooLight, funds, money_of
from models.party import Party

# A fund, and each character of a large party.
_MOST_FUNDS = 7


def ways_to_pay(short: TooLight, left: Party | None = None, *, credit: str | None = "") -> list[tuple[str, Means]]:
    """Each fund that could be drawn on; once one has been, or if there is none, each purse; and last a debt.

    `left` is the party when all other bills are paid. `credit` is another title for the debt, or None to offer none.
    """
    means, party = short.means, left or short.left
    text, spent = money_of(party).text, (short.to, *means.helpers)

    def draws(*, anyones: bool) -> list[tuple[str, Means]]:
        return [
            (
                f"Draw on {party.by_id[key].name} ({text(amount)})",
                means._replace(helpers=(*means.helpers, key)) if anyones else means._replace(fund=key),
            )
            for key, amount in funds(party, means.payer, anyones=anyones).items()
            if key not in spent
        ][:_MOST_FUNDS]

    ways = ([] if means.fund or means.helpers else draws(anyones=False)) or draws(anyones=True)
    debt = credit or f"Note a debt of {text(short.lacking)}", means._replace(on_credit=True)
    return ways if credit is None else [*ways, debt]


def refuse_with_offers(
    controller: Controller, short: TooLight, again: Callable[[Means], object], *, credit: str | None = ""
) -> None:
    controller.refuse(str(short))
    controller.offered.emit([(title, partial(again, means)) for title, means in ways_to_pay(short, credit=credit)])
