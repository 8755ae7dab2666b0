/** The types of src/web/teach.rs. */
declare module "built:bindings" {
  type Card = import("../../shared/verbs/teach.js").Card;
  type Course = import("../../shared/verbs/teach.js").Course;
  type Marks = import("../../shared/verbs/teach.js").Marks;

  export class Lesson {
    show(image: Pixels, box: Box | undefined): void;
    render(files: { name: string; bytes: ArrayBuffer }[], elevation?: number): number[];
    picture(index: number): Pixels | null;
    free(): void;
  }
  export interface Recogniser {
    learn(name: string, lesson: Lesson, marks: Marks): [Card, Course];
    glance(name: string, image: Pixels, box: Box | undefined): Card;
    add(name: string, image: Pixels, hints: Hints): void;
    attach(object: Uint8Array): void;
    taught(): Card[];
  }
  export function renamed(object: Uint8Array, name: string): Card;
}
