"""The three built-in tools. Each reads only within the account of the customer whose id it is handed."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any, Protocol

from pydantic import BaseModel, Field

from firstline.runtime.mongo import Record
from firstline_tools.customers import CUSTOMER
from firstline_tools.money import shown_as
from firstline_tools.settings import ToolsSettings
from firstline_tools.tool import Found, Tool
from firstline_tools.wording import say

ORDER_TOOLS = ("lookup_order", "list_recent_orders")
BUILT_IN = (*ORDER_TOOLS, "lookup_subscription")
ORDER_FIELDS = ("order_ref", "status", "carrier", "tracking_code", "eta", "total", "currency", "placed_at", "ship_to")
SUBSCRIPTION_FIELDS = ("plan", "subscription_status", "seats", "renews_at")
MAX_LISTED = 20


class Orders(Protocol):
    """A source of orders: those that were loaded, or the company's own system."""

    async def orders_called(self, customer_id: str, order_ref: str) -> list[Record]: ...

    async def recent_orders(self, customer_id: str, limit: int) -> list[Record]: ...


class OrderRef(BaseModel):
    order_ref: str = Field(min_length=1, max_length=64, description="Exactly as the customer wrote it.")


class Limit(BaseModel):
    limit: int = Field(default=3, ge=1, le=MAX_LISTED)


class Nothing(BaseModel):
    pass


def order_tools(source: Orders) -> list[Tool[Any]]:
    async def lookup_order(customer_id: str, arguments: OrderRef) -> Found:
        orders = await source.orders_called(customer_id, arguments.order_ref)
        if not orders:
            return Found(say("no_order", order_ref=arguments.order_ref), missing=True)
        if len(orders) > 1:
            return _order_list(say("several_orders", order_ref=arguments.order_ref), orders[:MAX_LISTED], missing=True)
        shown = _shown(orders[0], ORDER_FIELDS)
        return Found(_order_sentences(shown, ("carrier", "tracking_code", "eta", "ship_to", "total")), shown)

    async def list_recent_orders(customer_id: str, arguments: Limit) -> Found:
        orders = await source.recent_orders(customer_id, arguments.limit)
        return _order_list(say("orders"), orders) if orders else Found(say("no_orders"), missing=True)

    return [
        Tool("lookup_order", "One of the customer's orders, by its reference.", OrderRef, lookup_order),
        Tool("list_recent_orders", "The customer's latest orders, when none is named.", Limit, list_recent_orders),
    ]


def subscription_tool(settings: ToolsSettings) -> Tool[Nothing]:
    async def lookup_subscription(customer_id: str, _: Nothing) -> Found:
        customer = CUSTOMER.get().record
        shown = _shown(customer, SUBSCRIPTION_FIELDS)
        if not settings.is_active(customer):
            shown.pop("renews_at", None)
        return Found(" ".join(say(field, **shown) for field in shown), shown)

    return Tool("lookup_subscription", "The customer's own plan, seats and renewal date.", Nothing, lookup_subscription)


def _order_list(heading: str, orders: Sequence[Record], missing: bool = False) -> Found:
    shown = [_shown(order, ORDER_FIELDS) for order in orders]
    lines = (f"- {_order_sentences(order, ('placed_at', 'eta', 'total'))}" for order in shown)
    return Found("\n".join([heading, "", *lines]), {"orders": shown}, missing)


def _shown(record: Record, fields: Iterable[str]) -> Record:
    return {field: _day(record[field]) for field in fields if record.get(field)}


def _day(value: object) -> object:
    """A time is shown as its day, whether it was loaded or came from the company's system as text."""
    if isinstance(value, datetime):
        return value.date().isoformat()
    return value[:10] if isinstance(value, str) and re.match(r"\d{4}-\d\d-\d\d[T ]\d\d:", value) else value


def _order_sentences(order: Record, details: Iterable[str]) -> str:
    words = {
        **order,
        "status": str(order.get("status", "?")).replace("_", " "),
        "total": f"{shown_as('total', order.get('total'))} {order.get('currency', '')}".strip(),
    }
    return " ".join(say(field, **words) for field in ("order_ref", *details) if field in order)
