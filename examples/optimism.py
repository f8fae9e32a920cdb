"""Why a search's own score is no accuracy: on labels that mean nothing, it is high all the same."""

import metaframe

noise = metaframe.simulate(samples=50, genes=1000, effect=0)
result = metaframe.validate(noise, recipe="gbc", settings={"search.stop.generations": 10}, repeats=1)
print(f"search score {result.search_score:.0%}, held out {result.held_out.balanced_accuracy:.0%}")
print(result.verdict[0])
