name: Writer
description: Edits prose. It has files and no shell.
