name: Code reviewer
description: Reads the change, runs the tests, and reports what it finds.
