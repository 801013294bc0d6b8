"""Put two trained `knowledge` folders into the package: without and with the language model."""

import shutil
import sys
from pathlib import Path

from antecede.resolvers.knowledge.sources import LEXICONS_FILE, SCALES_FILE
from antecede.resolvers.knowledge.tables import TABLES_FILE
from antecede.runtime.folder import SHIPPED, WEIGHTS_FILE, ModelFolder

plain, neural = (ModelFolder.open(Path(folder)) for folder in sys.argv[1:])
shared = (LEXICONS_FILE, TABLES_FILE)
if any((plain.path / name).read_bytes() != (neural.path / name).read_bytes() for name in shared):
    sys.exit("The two must have the same tables and lexicons: the package holds them once.")
for model, name, files, more in (
    (plain, "knowledge", shared, {}),
    (neural, "knowledge-lm", (SCALES_FILE,), {"shares_tables": True}),
):
    (SHIPPED / name).mkdir(exist_ok=True)
    for file in (WEIGHTS_FILE, *files):
        shutil.copyfile(model.path / file, SHIPPED / name / file)
    ModelFolder(SHIPPED / name, model.settings | more).save()
