// What a session finds of races. It brings in none of the search.

export type { OtherOrder, Races } from "../races/races.ts";
export { untriedSentence } from "../why/words.ts";
