"""Whole games against a real Ollama and llama-server, with SmolLM2. Only `make test-servers` runs them."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from benchmarks.speed_servers import free_ports, running
from wolfdesk.errors import WolfdeskError
from wolfdesk.game.notes import Fault, Thought
from wolfdesk.inference.backend import ContextOverflowError, Generation, Prompt, Sampling
from wolfdesk.inference.models import hub
from wolfdesk.inference.models.catalogue import Catalogue
from wolfdesk.inference.servers.server import connect
from wolfdesk.library.store import Library

PROGRAMS = Path(os.environ["WOLFDESK_SERVERS"]).resolve()
KEY = "key-for-this-test-0123456789"
SERVERS = ["ollama", "llama"]
SETTINGS = """
languages = ["en"]
context = 4096
rounds = 1
speech_tokens = 24
temperature = 0.6
repetition_penalty = 1.15
"""


def wolfdesk(*arguments):
    command = [Path(sys.executable).with_name("wolfdesk"), *arguments]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-2000:]
    return done.stdout


@pytest.fixture(scope="module")
def entries(tmp_path_factory):
    """Both servers, on loopback with one thread each, and the models.toml that names them."""
    work = tmp_path_factory.mktemp("servers")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WOLFDESK_HOME", str(work))
        wolfdesk("models", "pull", "smollm2-135m")
    shutil.copytree(hub.on_disk(Catalogue.shipped().find("smollm2-135m")), work / "weights")
    (work / "Modelfile").write_text("FROM ./weights\nPARAMETER num_thread 1\n")
    ollama, llama = PROGRAMS / "ollama/bin/ollama", PROGRAMS / "llama.cpp/bin"
    first_port, port = free_ports(2)
    first = f"http://127.0.0.1:{first_port}"
    environment = {"HOME": str(work), "PATH": os.defpath, "OLLAMA_HOST": first, "OLLAMA_NO_CLOUD": "1"}
    environment |= {"MKL_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    quietly = {"check": True, "capture_output": True, "cwd": work, "env": environment}
    with running([ollama, "serve"], first, work / "ollama.log", environment):
        subprocess.run([ollama, "create", "smollm2"], **quietly)
        # Ollama's largest blob is a GGUF file, in bfloat16, which llama.cpp runs very slowly on a CPU.
        blob = max((work / ".ollama/models/blobs").iterdir(), key=lambda path: path.stat().st_size)
        subprocess.run([llama / "llama-quantize", blob, "smollm2.gguf", "Q8_0", "1"], **quietly)
        second = f"http://127.0.0.1:{port}"
        command = [llama / "llama-server", "--model", work / "smollm2.gguf", "--api-key", KEY]
        command += f"--host 127.0.0.1 --port {port} --threads 1 --parallel 1 --ctx-size 4096".split()
        with running(command, f"{second}/health", work / "llama.log", environment):
            yield (
                f'[models.ollama]\nbackend = "ollama"\nmodel = "smollm2"\nbase_url = "{first}"{SETTINGS}'
                f'[models.llama]\nbackend = "openai"\nmodel = "smollm2.gguf"\nbase_url = "{second}/v1"\n'
                f'api_key_env = "LLAMA_KEY"{SETTINGS}'
            )
    shutil.rmtree(work)


@pytest.fixture(autouse=True)
def catalogue(entries, home, monkeypatch):
    monkeypatch.setenv("LLAMA_KEY", KEY)
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.null.Keyring")
    home.mkdir()
    (home / "models.toml").write_text(entries)
    return Catalogue.load()


def play(*arguments):
    result = json.loads(wolfdesk("play", "--lang", "en", "--seed", "4", "--json", *arguments))
    print(json.dumps({key: value for key, value in result.items() if key != "seats"}))
    with closing(Library()) as library:
        record = library.load(library.find("last"))
    assert result["winner"]
    assert result["tokens"]["generated"] > 0
    assert KEY not in wolfdesk("export", "last", "--format", "jsonl", "--view", "all")
    return result, record


@pytest.mark.parametrize("name", SERVERS)
async def test_a_real_server_streams_repeats_a_seed_and_scores(catalogue, name):
    server, _ = await connect(catalogue.find(name))
    prompt = Prompt("Alice, Bob and Chris play Werewolf. ", "", "Who is lying? Give one name.", "test")
    generation, shown = Generation(prompt, Sampling(), 7, 12), []
    await server.generate(generation)
    first, again = await server.generate(generation, shown.append), await server.generate(generation)
    assert first.text == again.text == shown[-1]
    assert 0 < first.usage.prompt <= server.count(prompt)
    assert (await server.generate(replace(generation, enough=bool))).text == shown[0]
    assert all(-30 < score < 0 for score in (await server.score(prompt, ["Alice", "Bob"])).logprobs)


@pytest.mark.parametrize("name", SERVERS)
async def test_a_real_server_refuses_a_prompt_that_the_estimate_let_through(catalogue, name):
    server, _ = await connect(catalogue.find(name))
    # SmolLM2 knows no Japanese, and spells these out byte by byte.
    prompt = Prompt("", "", "ゐゑヰヱ" * 650, "test")
    with pytest.raises(ContextOverflowError, match="found the prompt too long"):
        await server.generate(Generation(prompt, Sampling(), 0, 8))


async def test_a_real_servers_refusals_are_explained(catalogue, monkeypatch):
    with pytest.raises(WolfdeskError, match=r"It has smollm2:latest.*ollama pull absent"):
        await connect(catalogue.find("ollama").model_copy(update={"model": "absent"}))
    monkeypatch.setenv("LLAMA_KEY", "another-key")
    with pytest.raises(WolfdeskError, match="refused the key"):
        await connect(catalogue.find("llama"))


@pytest.mark.parametrize("name", SERVERS)
def test_a_real_server_fills_in_every_form_of_a_whole_game(name):
    result, record = play("--village", "one-night", "--model", name, "--assist", "none")
    assert {note.seat for note in record.notes if isinstance(note, Thought)} == set(record.header.seats)
    assert Fault.NO_CHOICE not in result["faults"]


def test_both_servers_share_a_table_with_mlx_and_bots():
    seats = ["--seat", "1=ollama", "--seat", "2=llama", "--seat", "3=smollm2-135m"]
    _, record = play("--village", "aiwolf5", "--model", "logic", "--assist", "script", *seats)
    assert [record.holders[seat].speaker.backend for seat in (1, 2, 3)] == ["ollama", "openai", "mlx"]
