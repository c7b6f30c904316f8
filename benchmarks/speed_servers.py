"""The servers that `speed_targets` races, on loopback with one thread each, as OpenBLAS has on two cores.

Run as a module, it is mlx_lm.server with all that Wolfdesk does for a CPU, its BLAS included.
"""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import httpx

NAMES = ("mlx-default", "mlx-sized", "llama-server", "ollama")
_SIZED = 64
"""Cache entries. The server makes one for each request, and a seat can wait through 16 turns of two each."""
_CONTEXT = 8192


@contextmanager
def serving(names: Sequence[str], weights: Path, programs: Path, work: Path) -> Iterator[str]:
    """Gives the models.toml that names them. `programs` is as `make test-servers` fills it."""
    environment = {"HOME": str(work), "PATH": os.defpath, "MKL_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    ports = dict(zip(NAMES, free_ports(len(NAMES)), strict=True))
    entries = {}
    with ExitStack() as stack:

        def start(name: str, command: Sequence[object], health: str, env: Mapping[str, str]) -> str:
            address = f"http://127.0.0.1:{ports[name]}"
            stack.enter_context(running(command, address + health, work / f"{name}.log", env))
            return address

        def local(name: str) -> list[object]:
            return ["--host", "127.0.0.1", "--port", ports[name]]

        for name, options in (("mlx-default", []), ("mlx-sized", ["--prompt-cache-size", _SIZED])):
            if name in names:
                command = [sys.executable, "-m", __name__, "--model", weights, *local(name), *options]
                address = start(name, command, "/health", os.environ | {"HF_HUB_OFFLINE": "1"})
                entries[name] = ("openai", str(weights), f"{address}/v1")
        if {"ollama", "llama-server"} & {*names}:
            ollama, llama = programs / "ollama/bin/ollama", programs / "llama.cpp/bin"
            environment |= {"OLLAMA_HOST": f"127.0.0.1:{ports['ollama']}", "OLLAMA_NO_CLOUD": "1"}
            quietly: dict[str, Any] = {"check": True, "capture_output": True, "cwd": work, "env": environment}
            shutil.copytree(weights, work / "weights")
            (work / "Modelfile").write_text("FROM ./weights\nPARAMETER num_thread 1\n")
            entries["ollama"] = ("ollama", "smollm2", start("ollama", [ollama, "serve"], "", environment))
            subprocess.run([ollama, "create", "smollm2"], **quietly)
            if "llama-server" in names:
                # Ollama's largest blob is a GGUF file, in bfloat16, which llama.cpp runs slowly on a CPU.
                blob = max((work / ".ollama/models/blobs").iterdir(), key=lambda path: path.stat().st_size)
                subprocess.run([llama / "llama-quantize", blob, "smollm2.gguf", "F16", "1"], **quietly)
                command = [llama / "llama-server", "--model", work / "smollm2.gguf", "--threads", 1]
                address = start("llama-server", [*command, *local("llama-server")], "/health", environment)
                entries["llama-server"] = ("openai", "smollm2.gguf", f"{address}/v1")
        yield "".join(
            f'[models.{name}]\nbackend = "{backend}"\nmodel = "{model}"\nbase_url = "{address}"\n'
            f"context = {_CONTEXT}\n"
            for name, (backend, model, address) in entries.items()
        )


def free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        listeners = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [listener.getsockname()[1] for listener in listeners]


@contextmanager
def running(command: Sequence[object], health: str, log: Path, env: Mapping[str, str]) -> Iterator[None]:
    with log.open("w") as output:
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=output, env=env)
    try:
        deadline = time.monotonic() + 120
        while True:
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{log.stem} did not start:\n{log.read_text()}")
            try:
                httpx.get(health, trust_env=False).raise_for_status()
                break
            except httpx.HTTPError:
                time.sleep(0.2)
        yield
    finally:
        process.terminate()
        process.wait()


def _mlx_lm_server() -> None:
    from wolfdesk.inference.engine import cpu, runtime  # noqa: I001 (OpenBLAS has to be loaded before MLX)
    from mlx_lm import server, utils

    def load(*arguments: Any, **options: Any) -> Any:
        loaded = utils.load(*arguments, **options)
        if not runtime.ON_GPU:
            cpu.adapt(loaded[0])
            runtime.mx.eval(loaded[0].parameters())
        return loaded

    vars(server)["load"] = load
    # It would wire a Mac's memory, which Wolfdesk does not, and which can panic the kernel.
    vars(runtime.mx)["set_wired_limit"] = lambda _: 0
    server.main()


if __name__ == "__main__":
    _mlx_lm_server()
