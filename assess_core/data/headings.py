"""What a column's name says of it."""

import re

import pandas as pd

_PEOPLE = (
    "customer|cust|client|patient|subject|user|member|person|participant|respondent|household|employee"
    "|student|borrower|company|firm"
)
_KEY = "id|no|nr|nbr|num|number|key|ref|name"
# On its own, 'loan' or 'account' is as likely to be an amount.
_ENTITY_NAME = re.compile(
    rf"(.* )?(id|uuid|guid)|id .*|{_PEOPLE}|({_PEOPLE}|account|acct|policy|loan|device) ?({_KEY})"
)
_PERSON_NAME = re.compile(rf"({_PEOPLE}|account|acct|device) ?({_KEY})?|id")
_COUNTS_TIME = re.compile(r"year|yr|month|week|day|time|period|age")
_A_TOPIC = r"\D*[^\W\d_]{4}\D*"
_LABELS_READ = 200


def words_of(name: str) -> list[str]:
    """'customerID' and 'Customer_id' both give customer and id."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def in_words(name: str) -> str:
    return " ".join(words_of(name))


def names_an_entity(column: "pd.Series") -> bool:
    """A subject is a person only if it is coded. In words, it is that of a course or a message."""
    words = in_words(str(column.name))
    if words == "subject":
        labels = column.dropna().head(_LABELS_READ).astype("str")
        return bool(labels.str.fullmatch(_A_TOPIC).mean() < 0.5)
    return bool(_ENTITY_NAME.fullmatch(words))


def names_a_person(name: str) -> bool:
    """Or a firm or a device: something of which new ones keep coming."""
    return bool(_PERSON_NAME.fullmatch(in_words(name)))


def counts_time(name: str) -> bool:
    return bool(_COUNTS_TIME.fullmatch(in_words(name)))
