"""A workbook's cell as the text that its owner sees: 10021000 under "0000000000" is 0010021000."""

import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal

# Quoted or escaped text, padding, a colour or currency, the parts of a date, or one character.
TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|AM/PM|General|y+|m+|d+|h+|s+|.', re.I | re.S)
DIGITS = ("0", "#", "?")
# Excel stores these two by number, and shows them as the computer's region writes dates.
US_DATES = {"mm-dd-yy": "m/d/yyyy", "m/d/yy h:mm": "m/d/yyyy h:mm"}


def shown(value: object, number_format: str) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case int() | float():
            return _number(value, number_format)
        case datetime():
            return _moment(value, number_format)
        case date():
            return _moment(datetime.combine(value, time()), number_format)
        case time():
            return _moment(datetime.combine(date.min, value), number_format)
        case timedelta():
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}" + f":{seconds:02}" * ("s" in number_format)
    return str(value)


def _number(value: float, number_format: str) -> str:
    exact = Decimal(f"{value:.15g}")  # Excel keeps 15 digits, so 0.1 + 0.2 is 0.3.
    sections = number_format.split(";")
    if "[<" in number_format or "[>" in number_format:  # A telephone number, long or short.
        sections = [
            sections[0] if abs(value) < 10**7 and "[<=9999999]" in sections[0] else sections[-1]
        ]
    at = 1 if value < 0 and len(sections) > 1 else 2 if not value and len(sections) > 2 else 0
    tokens = TOKEN.findall(sections[at])
    places = [place for place, token in enumerate(tokens) if token in DIGITS]
    # Scientific notation would hide a tax key's digits.
    if not places or {"E", "e", "/"} & set(tokens) or not abs(value) < 1e15:
        return f"{exact:f}"
    mask = tokens[places[0] : places[-1] + 1]
    if tokens[places[0] - 1 : places[0]] == ["."]:
        return f"{exact:f}"
    digits = _filled(mask, abs(exact) * (100 if "%" in tokens else 1))
    before, after = (
        "".join(map(_literal, it)) for it in (tokens[: places[0]], tokens[places[-1] + 1 :])
    )
    return f"{'-' if value < 0 and not at else ''}{before}{digits}{after}".strip()


def _filled(mask: list[str], size: Decimal) -> str:
    """The digits, laid into a mask such as #,##0.00 or 000-0000-000."""
    point = mask.index(".") if "." in mask else len(mask)
    whole_mask, decimal_mask = mask[:point], [it for it in mask[point:] if it in DIGITS][:10]
    rounded = size.quantize(Decimal(10) ** -len(decimal_mask), ROUND_HALF_UP)
    whole, _, decimals = f"{rounded:f}".partition(".")
    whole = whole.lstrip("0").zfill(whole_mask.count("0"))
    decimals = decimals.rstrip("0").ljust(decimal_mask.count("0"), "0")
    if "," in whole_mask:
        whole = whole and f"{int(whole):,}"
    else:
        left = list(whole)
        laid = [
            (left.pop() if left else "") if token in DIGITS else _literal(token)
            for token in reversed(whole_mask)
        ]
        whole = "".join([*left, *reversed(laid)])
    return f"{whole}.{decimals}" if decimals else whole


def _moment(moment: datetime, number_format: str) -> str:
    if number_format == "General":
        return moment.isoformat(" ").removesuffix(" 00:00:00")
    tokens = TOKEN.findall(US_DATES.get(number_format, number_format).split(";")[0])
    codes = [token.lower() for token in tokens]
    hour = (moment.hour % 12 or 12) if "am/pm" in codes else moment.hour
    numbers = {"m": moment.month, "d": moment.day, "h": hour, "s": moment.second}
    names = {"yy": "%y", "yyyy": "%Y", "mmm": "%b", "mmmm": "%B", "ddd": "%a", "dddd": "%A"}
    pieces = []
    for place, (token, code) in enumerate(zip(tokens, codes, strict=True)):
        if code == "am/pm":
            pieces.append("AM" if moment.hour < 12 else "PM")
        elif code in names:
            pieces.append(moment.strftime(names[code]))
        elif code[0] in numbers:
            is_minute = code[0] == "m" and ":" in codes[max(place - 1, 0) : place + 2]
            number = moment.minute if is_minute else numbers[code[0]]
            pieces.append(str(number).zfill(min(len(code), 2)))
        else:
            pieces.append(_literal(token))
    return "".join(pieces).strip()


def _literal(token: str) -> str:
    if token.startswith("[$"):  # [$€-407] is a currency and its region.
        return token[2:-1].partition("-")[0]
    return "" if token[0] in "[_*" else token.removeprefix("\\").strip('"')
