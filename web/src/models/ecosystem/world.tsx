import { useLayoutEffect, useRef } from "preact/hooks";
import { between, contextOf, FONT, type Point, useWidth } from "../../ui/canvas";
import { activityOf, isGone, type Moment, type Selection, thingAt } from "./script";
import { shapeOf } from "./shapes";
import type { EcosystemSettings } from "./types";

const CLICK_REACH_PIXELS = 16;
const FOOD_COLOUR = "#7bd88f";

const paths = new Map<number, Path2D>();

function pathOf(species: number): Path2D {
  const path = paths.get(species) ?? new Path2D(shapeOf(species));
  paths.set(species, path);
  return path;
}

/** Draws in world units. */
class Painter {
  /** Of a creature. */
  private readonly radius: number;
  private readonly pixel: number;

  constructor(
    private readonly context: CanvasRenderingContext2D,
    private readonly settings: EcosystemSettings,
    private readonly moment: Moment,
    pixels: number,
  ) {
    this.pixel = settings.world_size / pixels;
    this.radius = this.pixel * Math.min(7, Math.max(2, 0.85 / this.pixel));
    context.scale(1 / this.pixel, 1 / this.pixel);
  }

  ground(): void {
    const { context, settings, moment } = this;
    const size = settings.world_size;
    context.globalAlpha = 1;
    context.fillStyle = "#1d2836";
    context.fillRect(0, 0, size, size);
    context.beginPath();
    for (let i = 1; i < 10; i++) {
      context.moveTo((i * size) / 10, 0);
      context.lineTo((i * size) / 10, size);
      context.moveTo(0, (i * size) / 10);
      context.lineTo(size, (i * size) / 10);
    }
    this.stroke("#ffffff0d", 1);

    context.beginPath();
    for (const item of moment.day.food) if (!isGone(item, moment)) this.circle(item.at, 0.45);
    context.globalAlpha = 1 - moment.night;
    context.fillStyle = FOOD_COLOUR;
    context.fill();
  }

  creatures(selection?: Selection): void {
    const { day, night } = this.moment;
    for (const creature of day.creatures) {
      const { state, at } = activityOf(creature, this.moment);
      const faded = selection?.kind === "species" && selection.index !== creature.species;
      const dying = creature.survives ? 0 : night;
      const awake = state === "sleeping" ? between(0.7, 1, night) : 1;
      this.context.globalAlpha = (faded ? 0.15 : awake) * (1 - dying);
      this.shape(creature.species, at, state === "sleeping" ? between(0.8, 1, night) : 1);
      if (state === "eating") this.ring(at, 1.8, FOOD_COLOUR, 1.25);
      if (state === "sleeping" && night === 0 && day.creatures.length <= 500)
        this.sign("z", at, 1.3, 9);
      if (dying > 0) {
        this.context.globalAlpha = Math.sin(Math.PI * dying);
        this.sign("×", at, 0, 18);
      }
    }
  }

  births(): void {
    const { day, night } = this.moment;
    if (night === 0) return;
    const part = Math.min(1, 1.5 * night);
    for (const birth of day.births) {
      const parent = day.creatures[birth.parent];
      const [x, y] = parent ? activityOf(parent, this.moment).at : birth.at;
      const at: Point = [between(x, birth.at[0], part), between(y, birth.at[1], part)];
      this.context.globalAlpha = 1;
      this.shape(birth.species, at, part);
      this.context.globalAlpha = 1 - night;
      this.ring(at, 1 + 2 * night, "white", 1);
    }
  }

  highlight(selection?: Selection): void {
    const { context, moment } = this;
    context.globalAlpha = 1;
    const food =
      selection?.kind === "food" &&
      selection.day === moment.day.day &&
      moment.day.food[selection.index];
    if (food) this.ring(food.at, 2.2, "white", 2);
    const creature =
      selection?.kind === "creature" && moment.day.creatures.find(({ id }) => id === selection.id);
    if (!creature) return;
    const { at, target } = activityOf(creature, moment);
    this.ring(at, 2.4, "white", 2);
    const goal = moment.day.food[target ?? -1];
    if (!goal) return;
    context.beginPath();
    context.moveTo(...at);
    context.lineTo(...goal.at);
    this.stroke("#ffffffa0", 1);
  }

  private shape(species: number, [x, y]: Point, size: number): void {
    const { context } = this;
    context.save();
    context.transform(size * this.radius, 0, 0, size * this.radius, x, y);
    context.fillStyle = this.settings.species[species]?.colour ?? "white";
    context.fill(pathOf(species));
    context.restore();
  }

  private sign(text: string, [x, y]: Point, offset: number, pixels: number): void {
    const { context } = this;
    context.save();
    context.transform(
      this.pixel,
      0,
      0,
      this.pixel,
      x + offset * this.radius,
      y - offset * this.radius,
    );
    context.font = `${pixels}px ${FONT}`;
    context.textAlign = "center";
    context.textBaseline = "middle";
    context.fillStyle = "white";
    context.fillText(text, 0, 0);
    context.restore();
  }

  private circle([x, y]: Point, size: number): void {
    this.context.moveTo(x + size * this.radius, y);
    this.context.arc(x, y, size * this.radius, 0, 2 * Math.PI);
  }

  private ring(at: Point, size: number, colour: string, pixels: number): void {
    this.context.beginPath();
    this.circle(at, size);
    this.stroke(colour, pixels);
  }

  private stroke(colour: string, pixels: number): void {
    this.context.strokeStyle = colour;
    this.context.lineWidth = pixels * this.pixel;
    this.context.stroke();
  }
}

export function World(props: {
  settings: EcosystemSettings;
  moment?: Moment;
  selection?: Selection;
  onSelect: (selection?: Selection) => void;
}) {
  const { settings, moment, selection, onSelect } = props;
  const canvas = useRef<HTMLCanvasElement>(null);
  const size = useWidth(canvas);
  useLayoutEffect(() => {
    const context = contextOf(canvas.current, size, size);
    if (!context || !moment) return;
    const painter = new Painter(context, settings, moment, size);
    painter.ground();
    painter.creatures(selection);
    painter.births();
    painter.highlight(selection);
  }, [settings, moment, selection, size]);

  const pixel = settings.world_size / size;
  return (
    <canvas
      ref={canvas}
      role="img"
      aria-label="The world"
      onClick={({ offsetX, offsetY }) =>
        moment &&
        onSelect(thingAt([offsetX * pixel, offsetY * pixel], CLICK_REACH_PIXELS * pixel, moment))
      }
    />
  );
}
