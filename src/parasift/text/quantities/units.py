"""Units of measure and currencies, each with its size in its dimension's base unit."""

from typing import NamedTuple

from parasift.text.quantities.numerals import TOKEN
from parasift.text.quantities.values import Amount


class Unit(NamedTuple):
    dimension: str
    size: float
    system: str = ""
    zero: float = 0

    def amount(self, figure: float) -> Amount:
        return Amount(self.dimension, figure * self.size + self.zero, figure, self.system)


_DAY = 86400
_YEAR = 365.25 * _DAY

# dimension, system: {spellings: size}. A plural in "s" is understood.
_TABLE: dict[tuple[str, str], dict[str, float]] = {
    ("share", ""): {"%|percent|per cent|pct|pc": 0.01},
    ("points", ""): {"percentage point": 1, "basis point": 0.01},
    ("mass", ""): {
        "mcg|μg|ug|microgram": 1e-6,
        "mg|milligram|milligramme": 1e-3,
        "g|gram|gramme": 1,
        "kg|kilo|kilogram|kilogramme": 1e3,
        "tonne|ton|metric ton": 1e6,
    },
    ("mass", "imperial"): {"oz|ounce": 28.3495, "lb|pound": 16 * 28.3495, "stone": 224 * 28.3495},
    ("length", ""): {
        "nm|nanometre|nanometer": 1e-9,
        "mm|millimetre|millimeter": 1e-3,
        "cm|centimetre|centimeter": 1e-2,
        "m|metre|meter": 1,
        "km|kilometre|kilometer": 1e3,
    },
    ("length", "imperial"): {
        "inch|inches": 0.0254,
        "ft|foot|feet": 0.3048,
        "yd|yard": 0.9144,
        "mi|mile": 1609.344,
    },
    ("area", ""): {
        "m²|sq m|square metre|square meter": 1,
        "ha|hectare": 1e4,
        "km²|sq km|square kilometre|square kilometer": 1e6,
    },
    ("area", "imperial"): {
        "sq ft|square foot|square feet": 0.3048**2,
        "acre": 43560 * 0.3048**2,
        "square mile": 1609.344**2,
    },
    ("volume", ""): {
        "ml|cc|millilitre|milliliter": 1e-3,
        "cl|centilitre|centiliter": 1e-2,
        "l|litre|liter": 1,
    },
    ("volume", "imperial"): {
        "tsp|teaspoon|teaspoonful": 3.7854 / 768,
        "tbsp|tablespoon|tablespoonful": 3.7854 / 256,
        "cup": 3.7854 / 16,
        "pint": 3.7854 / 8,
        "quart": 3.7854 / 4,
        "gal|gallon": 3.7854,
    },
    ("speed", ""): {
        "km/h|kph|kmh|km per hour|km an hour|kilometres per hour|kilometers per hour|"
        "kilometres an hour|kilometers an hour": 1
    },
    ("speed", "imperial"): {"mph|miles per hour|miles an hour": 1.609344, "knot": 1.852},
    ("duration", ""): {
        "ms|millisecond": 1e-3,
        "sec|second": 1,
        "min|minute": 60,
        "h|hr|hour": 3600,
        "day": _DAY,
        "week": 7 * _DAY,
        "fortnight": 14 * _DAY,
    },
    ("duration", "calendar"): {
        "month": _YEAR / 12,
        "yr|year": _YEAR,
        "decade": 10 * _YEAR,
        "century|centuries": 100 * _YEAR,
    },
    ("data", ""): {"byte": 1, "kb|kilobyte": 1e3},
    ("data", "mega"): {"mb|megabyte": 1e6},
    ("data", "giga"): {"gb|gigabyte": 1e9},
    ("data", "tera"): {"tb|terabyte": 1e12},
    ("power", ""): {"w|watt": 1, "kw|kilowatt": 1e3, "mw|megawatt": 1e6, "gw|gigawatt": 1e9},
    ("energy", ""): {"wh": 1, "kwh|kilowatt hour": 1e3, "mwh": 1e6},
    ("voltage", ""): {"mv|millivolt": 1e-3, "v|volt": 1, "kv|kilovolt": 1e3},
    ("frequency", ""): {"hz|hertz": 1, "khz|kilohertz": 1e3, "mhz|megahertz": 1e6, "ghz": 1e9},
    ("money in dollars", ""): {"$|usd|dollar|us dollar|buck": 1, "¢|cent": 0.01},
    ("money in pounds", ""): {"£|gbp|pound|quid": 1, "p|pence|penny": 0.01},
    ("money in euros", ""): {"€|eur|euro": 1, "cent": 0.01},
    ("money in yen", ""): {"¥|jpy|yen": 1},
    ("money in yuan", ""): {"¥|cny|yuan": 1},
    ("money in rupees", ""): {"₹|inr|rs|rupee": 1},
    ("money in francs", ""): {"chf|franc": 1},
}
_TEMPERATURES = {
    "°c|degree c|degrees c|degree celsius|degrees celsius|degrees centigrade|celsius|c": Unit(
        "temperature", 1, "celsius", 273.15
    ),
    "°f|degree f|degrees f|degree fahrenheit|degrees fahrenheit|fahrenheit|f": Unit(
        "temperature", 5 / 9, "fahrenheit", 459.67 * 5 / 9
    ),
}


def _index() -> dict[tuple[str, ...], list[Unit]]:
    spelled = [
        (spellings, Unit(dimension, size, system))
        for (dimension, system), sizes in _TABLE.items()
        for spellings, size in sizes.items()
    ]
    units: dict[tuple[str, ...], list[Unit]] = {}
    for spellings, unit in [*spelled, *_TEMPERATURES.items()]:
        for spelling in spellings.split("|"):
            plurals = [f"{spelling}s"] if len(spelling) > 1 else []
            for form in dict.fromkeys([spelling, spelling.replace(" ", "-"), *plurals]):
                units.setdefault(tuple(TOKEN.findall(form)), []).append(unit)
    return units


_UNITS = _index()
UNIT_OPENERS = frozenset(tokens[0] for tokens in _UNITS)
_CURRENCY_MARKS = frozenset("$£€¥₹") | {"usd", "gbp", "eur", "jpy", "cny", "inr", "rs", "chf"}


def read_unit(tokens: list[str], start: int) -> tuple[list[Unit], int]:
    """What the unit here may be ("pounds" is two), and the index after it. No unit: `start`."""
    at = start + (tokens[start : start + 1] == ["-"])
    if at < len(tokens) and tokens[at] in UNIT_OPENERS:
        for end in range(min(at + 3, len(tokens)), at, -1):
            if units := _UNITS.get(tuple(tokens[at:end])):
                return units, end
    return [], start


def currency_before(token: str) -> list[Unit]:
    return _UNITS[token,] if token in _CURRENCY_MARKS else []
