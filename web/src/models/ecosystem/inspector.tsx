import type { ComponentChildren } from "preact";
import type { Point } from "../../ui/canvas";
import type { Food, Forager, Species } from "./types";
import { counted, fixed, number, sentence } from "../../ui/format";
import { activityOf, isGone, type Moment, seatedAt, type Selection } from "./script";
import { SpeciesName } from "./shapes";

function Facts({ title, facts }: { title: ComponentChildren; facts: [string, string][] }) {
  return (
    <>
      <h3>{title}</h3>
      <dl class="facts">
        {facts.map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
    </>
  );
}

const place = ([x, y]: Point): string => `${number(x)}, ${number(y)}`;

function creatureFacts(creature: Forager, moment: Moment): [string, string][] {
  const { state, target } = activityOf(creature, moment);
  const food = moment.day.food[target ?? -1];
  return [
    ["State", moment.night > 0 && !creature.survives ? "Dying" : sentence(state)],
    ["Target", food ? `Food at ${place(food.at)}` : "None"],
    ["Speed", number(creature.speed)],
    ["Feed score", fixed(state === "sleeping" ? creature.score : 0)],
    ["Age", counted(moment.day.day - creature.born, "day")],
  ];
}

function foodFacts(
  food: Food,
  index: number,
  moment: Moment,
  species: Species[],
): [string, string][] {
  const seated = seatedAt(food, moment);
  const isFull = food.closed !== null && moment.tick >= food.closed;
  const coming = moment.day.creatures.filter((creature) => {
    const { state, target } = activityOf(creature, moment);
    return state === "walking" && target === index;
  });
  return [
    [
      "State",
      isGone(food, moment)
        ? "Eaten"
        : isFull
          ? "Full"
          : seated.length > 0
            ? "One seat free"
            : "Untouched",
    ],
    ["Eaters", seated.map((eater) => species[eater.species]?.name).join(" and ") || "None"],
    ["On their way", number(coming.length)],
  ];
}

function Selected({
  selection,
  moment,
  species,
}: {
  selection?: Selection;
  moment: Moment;
  species: Species[];
}) {
  const { day, creatures, food } = moment.day;
  if (selection?.kind === "species") {
    const { speed, shares = {} } = species[selection.index] ?? {};
    const against = species.map(({ name }): [string, string] => [
      `Share against ${name}`,
      number(shares[name]),
    ]);
    return (
      <Facts
        title={<SpeciesName all={species} index={selection.index} />}
        facts={[["Speed", number(speed)], ...against]}
      />
    );
  }
  if (selection?.kind === "creature") {
    const creature = creatures.find(({ id }) => id === selection.id);
    if (!creature) return <p class="muted">Creature {selection.id} is not alive on this day.</p>;
    const title = (
      <>
        <SpeciesName all={species} index={creature.species} /> {creature.id}
      </>
    );
    return <Facts title={title} facts={creatureFacts(creature, moment)} />;
  }
  const item = selection?.day === day ? food[selection.index] : undefined;
  if (!selection || !item)
    return <p class="muted">Click a creature, a food item or a species to see more.</p>;
  return (
    <Facts
      title={`Food at ${place(item.at)}`}
      facts={foodFacts(item, selection.index, moment, species)}
    />
  );
}

export function Inspector(props: {
  selection?: Selection;
  moment: Moment;
  species: Species[];
  onSelect: (selection: Selection) => void;
}) {
  const { selection, moment, onSelect } = props;
  const { day, creatures, food } = moment.day;
  const nextCreature = () => {
    const index = creatures.findIndex(
      ({ id }) => selection?.kind === "creature" && id === selection.id,
    );
    onSelect({ kind: "creature", id: creatures[(index + 1) % creatures.length]?.id ?? 0 });
  };
  const nextFood = () =>
    onSelect({
      kind: "food",
      day,
      index: selection?.kind === "food" ? (selection.index + 1) % food.length : 0,
    });
  return (
    <div class="inspector" role="group" aria-label="Inspector">
      <div class="tools">
        <button class="link" disabled={creatures.length === 0} onClick={nextCreature}>
          Next creature
        </button>
        <button class="link" disabled={food.length === 0} onClick={nextFood}>
          Next food
        </button>
      </div>
      <Selected {...props} />
    </div>
  );
}
