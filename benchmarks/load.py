"""Start the service on loopback and send it 500 requests from 16 clients.

Every response must be the right answer or a 503, and /healthz must go on answering.

    python benchmarks/load.py [RESOLVER]
"""

import re
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import httpx
import psutil

CLIENTS, ROUNDS, REQUESTS_A_ROUND = 16, 5, 100
NAMES = ["Clara", "Maria", "Susan", "Helen", "Laura", "Julia", "Alice"]


def ask(client: httpx.Client, number: int) -> str:
    name = NAMES[number % len(NAMES)]
    response = client.post("/v1/resolve", json={"id": number, "text": f"{name} left. She waved."})
    if response.status_code == 503 and "Retry-After" in response.headers:
        time.sleep(0.2)
        return "503"
    row = response.json()
    right = (row.get("id"), row.get("rewritten")) == (number, f"{name} left. {name} waved.")
    return "right" if right else "wrong"


def main(resolver: str = "standard") -> int:
    command = [sys.executable, "-m", "antecede", "serve", "--port", "0", "--resolver", resolver]
    outcomes: Counter[str] = Counter()
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            lines = server.stderr or ()
            address = next(m[0] for line in lines if (m := re.search(r"http://127\S+", line)))
            client = httpx.Client(base_url=address, timeout=60, trust_env=False)
            with client, ThreadPoolExecutor(CLIENTS) as pool:
                for first in range(0, ROUNDS * REQUESTS_A_ROUND, REQUESTS_A_ROUND):
                    asked = [pool.submit(ask, client, first + i) for i in range(REQUESTS_A_ROUND)]
                    health = client.get("/healthz").raise_for_status().elapsed.total_seconds()
                    outcomes.update(future.result() for future in asked)
                    megabytes = psutil.Process(server.pid).memory_info().rss >> 20
                    print(f"{dict(outcomes)}, {megabytes} MB, /healthz in {health:.2f} s")
        finally:
            server.terminate()
    return int(outcomes["wrong"] > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
