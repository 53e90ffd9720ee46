// One room of the load: it plays a given game, and keeps track of what each of its people has seen.

export class Table {
  #seen;
  #results;
  #behind = 0;
  #wanted = 0;
  #allSaw = () => {};
  #room;

  static async open(driver, ports, game, watchers) {
    const table = new Table();
    table.game = game;
    table.#seen = Array(2 + watchers).fill(-1);
    table.#results = [];
    const present = table.#everyoneSees(0);
    table.#room = await driver.openTable(ports, 2 + watchers, (...news) => table.#saw(...news));
    await present;
    return table;
  }

  /** Make a move. It is over when it is acknowledged, where the server does that, and everyone has seen it. */
  async move(ply) {
    await Promise.all([this.#everyoneSees(ply + 1), this.#room.place(ply % 2, this.game.moves[ply])]);
  }

  /** How many of the people saw a result other than the one that the rules give. */
  get misled() {
    return this.#seen.filter((_, place) => this.#results[place] !== this.game.result).length;
  }

  close() {
    return this.#room.close();
  }

  #everyoneSees(moves) {
    this.#wanted = moves;
    this.#behind = this.#seen.length;
    return new Promise((resolve) => {
      this.#allSaw = resolve;
    });
  }

  #saw(place, moves, result) {
    const caughtUp = this.#seen[place] < this.#wanted && moves >= this.#wanted;
    this.#seen[place] = moves;
    this.#results[place] = result;
    if (caughtUp && --this.#behind === 0) this.#allSaw();
  }
}
