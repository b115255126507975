// Concepts by name, and the edges between them. A concept is a number, as in Python.

const SYNSET = /^(\S+)\.[nv]\.\d\d$/;

/** Without case, accents or underscores. @type {(text: string) => string} */
const plain = (text) =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .replace(/[_\s]+/g, " ")
    .toLowerCase();

export class Hierarchy {
  /** @param {string[]} names @param {Record<string, string[]>} aliases
   * @param {ArrayLike<number>} edges Child and parent, in turn. */
  constructor(names, aliases, edges) {
    this.names = names;
    this.aliases = aliases;
    /** @type {number[][]} */
    this.parents = names.map(() => []);
    /** @type {number[][]} */
    this.children = names.map(() => []);
    for (let at = 0; at < edges.length; at += 2) {
      this.parents[edges[at]].push(edges[at + 1]);
      this.children[edges[at + 1]].push(edges[at]);
    }
    /** @type {string[] | undefined} */
    this.searchable = undefined;
  }

  /** A short name, which need not be unique. @param {number} concept */
  label(concept) {
    const name = this.aliases.label?.[concept] || this.names[concept];
    return SYNSET.exec(name)?.[1].replaceAll("_", " ") ?? name;
  }

  /** The words that it is a sense of, each with the number of that sense. @param {number} concept */
  senses(concept) {
    const senses = (this.aliases.senses?.[concept] ?? "").split(" ").filter(Boolean);
    return senses.map((sense) => {
      const colon = sense.lastIndexOf(":");
      return {
        word: sense.slice(0, colon).replaceAll("_", " "),
        number: Number(sense.slice(colon + 1)),
      };
    });
  }

  /** Its ancestors or its descendants, the nearest first.
   * @param {number} concept @param {"up" | "down"} way */
  reached(concept, way) {
    const links = way === "up" ? this.parents : this.children;
    const found = new Set(links[concept]);
    for (const each of found) for (const next of links[each]) found.add(next);
    return found;
  }

  /** Whole names, ids and words come first, then beginnings, then anything that has the text.
   * @param {string} query @param {number} most */
  search(query, most) {
    const text = plain(query).trim();
    if (!text) return [];
    this.searchable ??= this.names.map((name, concept) => {
      const words = this.senses(concept).map(({ word }) => word);
      const spellings = [name, this.label(concept), this.aliases.id?.[concept] ?? "", ...words];
      return `\n${plain(spellings.join("\0")).replaceAll("\0", "\n")}\n`;
    });
    /** @type {number[][]} */
    const [whole, begun, within] = [[], [], []];
    this.searchable.forEach((spellings, concept) => {
      if (!spellings.includes(text)) return;
      if (spellings.includes(`\n${text}\n`)) whole.push(concept);
      else (spellings.includes(`\n${text}`) ? begun : within).push(concept);
    });
    /** @param {number} concept */
    const rarity = (concept) =>
      this.names[concept] === query.trim()
        ? -1
        : (this.senses(concept).find(({ word }) => plain(word) === text)?.number ?? 0);
    whole.sort((one, other) => rarity(one) - rarity(other));
    return whole.concat(begun, within).slice(0, most);
  }
}
