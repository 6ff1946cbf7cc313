"""Latitudes and longitudes, in a column each or together in one cell."""

import math
import re

_DEGREES = r"[-+]?[0-9]{1,3}\.[0-9]+"
_PAIR = re.compile(rf"(point ?)?[(\[]?({_DEGREES})(?: ?[,/、] ?| )({_DEGREES})[)\]]?")
_SEXAGESIMAL = re.compile(r"\D{0,3}([0-9]{1,3})[°度:] ?([0-9]{1,2})[′'分:] ?([0-9]{1,2}(?:\.[0-9]+)?)?\D{0,4}")
NOWHERE = math.nan, math.nan


def read_degrees(normal: str) -> float:
    """NaN for what is no angle, and for the 0 that stands for an unknown place."""
    if match := _SEXAGESIMAL.fullmatch(normal):
        degrees = int(match[1]) + int(match[2]) / 60 + float(match[3] or 0) / 3600
    elif match := re.fullmatch(r"[北南東西緯経nsew ]{0,3}([-+]?[0-9]{1,3}(?:\.[0-9]+)?)[°度nsew ]{0,3}", normal):
        degrees = float(match[1])
    else:
        return math.nan
    return degrees * (-1 if re.search("[南西sw]", normal) else 1) if 0 < abs(degrees) <= 180 else math.nan


def read_position(normal: str) -> tuple[float, float]:
    """Latitude and longitude. WKT writes them the other way round."""
    if not (match := _PAIR.fullmatch(normal)):
        return NOWHERE
    first, second = float(match[2]), float(match[3])
    latitude, longitude = (second, first) if match[1] or abs(first) > 90 else (first, second)
    return (latitude, longitude) if abs(latitude) <= 90 and 0 < abs(longitude) <= 180 else NOWHERE
