"""Choose a panel on a simulated study, read the evidence, and classify new samples with the saved model."""

from tempfile import TemporaryDirectory

import metaframe

study = metaframe.simulate(samples=90, genes=1000, classes=3, markers=9, effect=2.0)
result = metaframe.validate(study.X[:75], study.y[:75], n_genes=6)
print(*result.verdict, sep="\n")

with TemporaryDirectory() as folder:
    result.save(folder)
    print(metaframe.load_result(folder).model.predict(study.X[75:]).assign(truth=study.y[75:]).round(2))
