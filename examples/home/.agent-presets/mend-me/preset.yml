name: Mend me
description: Four mistakes, each with a quick fix.
