"""The process that `scratch` starts. It takes its options as JSON, and prints its measurements the same way."""

import json
import sys
from dataclasses import asdict

import django

from benchmark.measuring import Failed


def main() -> None:
    django.setup()
    from benchmark import suite

    try:
        print(json.dumps([asdict(each) for each in suite.run(**json.loads(sys.argv[1]))]))
    except Failed as failure:
        sys.exit(str(failure))


if __name__ == "__main__":
    main()
