"""What the user should know besides the result. The CLI prints the `xlbench` logger to standard error."""

import logging

logger = logging.getLogger("xlbench")


def note(*lines: str) -> None:
    for line in lines:
        logger.info("%s", line)


def warn(line: str) -> None:
    logger.warning("%s", line)
