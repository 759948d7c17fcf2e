def script(sign: str, text: str) -> str:
    return f"{sign}({text})"
