import re


def english_in(text):
    """Two English words in a row, other than in a command, a product's name or a playbook's keyword."""
    text = re.sub(r"`[^`]*`|Hugging Face|LM Studio|first day|not claimed|seer contested", "", text)
    return re.findall(r"(?<![\w./-])[A-Za-z]+ [a-z]+\b(?![./_-]\w)", text)
