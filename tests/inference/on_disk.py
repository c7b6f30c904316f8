"""Files that look like models, for tests that never load them."""

import hashlib
import json
import os


def write_files(folder, size=1000, chats=True, quantized=False):
    folder.mkdir(parents=True)
    (folder / "config.json").write_text(json.dumps({"quantization": {"bits": 4}} if quantized else {}))
    (folder / "tokenizer.json").write_text("{}")
    (folder / "tokenizer_config.json").write_text(json.dumps({"chat_template": "x"} if chats else {}))
    with (folder / "model.safetensors").open("wb") as weights:
        weights.truncate(size)
    return folder


def cached_by_another(storage, commit, files, ref="main"):
    """Files in a repository's folder of Hugging Face's cache, as huggingface_hub leaves them."""
    for name, content in files.items():
        blob = storage / "blobs" / hashlib.sha1(b"blob %d\0%s" % (len(content), content)).hexdigest()
        link = storage / "snapshots" / commit / name
        for path in (blob, link, storage / "refs" / ref):
            path.parent.mkdir(parents=True, exist_ok=True)
        blob.write_bytes(content)
        link.symlink_to(os.path.relpath(blob, link.parent))
    (storage / "refs" / ref).write_text(commit)


def write_gguf(path, size=1000):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(b"GGUF".ljust(size, b"\0"))
    return path


def write_manifest(user, name, layers):
    path = user / ".ollama/models/manifests" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"layers": layers and [{"size": size} for size in layers]}))


def as_user(folder, monkeypatch):
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.delenv("OLLAMA_MODELS", raising=False)
    return folder
