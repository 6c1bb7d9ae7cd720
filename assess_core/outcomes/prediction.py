"""The predictions that an outcome gives, and that models, metrics and analyses can ask for."""

from enum import Flag
from typing import Literal

Form = Literal["number", "probability", "score", "label"]
"""How a model's predictions are to be read."""


class Prediction(Flag):
    """What a model of an outcome gives for a row. Whatever `needs` several of these takes any one."""

    RISK = 1
    """The probability of one event."""
    CHANCES = 2
    """A probability for each of three or more classes."""
    MEAN = 4
    HAZARD = 8
    """How soon the event comes, which gives its risk by any time."""
    NUMBER = 16
    """A mean that may take any value, and whose errors are judged by their size."""
    RATE = 32
    """A mean that is never negative, and that grows in step with any exposure."""
    GRADES = 64
    """The probabilities of classes that have an order."""
    CLASSES = RISK | CHANCES
    ONE_VALUE = RISK | MEAN
    ANY = RISK | CHANCES | MEAN


NEEDS_IN_WORDS = {
    Prediction.RISK: "an outcome with two classes",
    Prediction.CHANCES: "three or more classes",
    Prediction.MEAN: "a numeric outcome",
    Prediction.HAZARD: "the time to an event",
    Prediction.NUMBER: "a number of any sign",
    Prediction.RATE: "a count or an amount",
    Prediction.GRADES: "ordered grades",
    Prediction.CHANCES | Prediction.NUMBER: "three or more classes, or a number of any sign",
    Prediction.RISK | Prediction.NUMBER: "two classes, or a number of any sign",
    Prediction.CLASSES: "an outcome of classes",
    Prediction.ONE_VALUE: "two classes or a number",
}
