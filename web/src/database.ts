// An IndexedDB database with one object store and durable writes.

export class Database {
  private connection: Promise<IDBDatabase> | undefined;

  constructor(
    private readonly name: string,
    private readonly storeName: string,
  ) {}

  /** Returns every key with its value, in the order of the keys. */
  async readAll<Value>(range?: IDBKeyRange): Promise<[string, Value][]> {
    const [keys, values] = await this.runTransaction(
      "readonly",
      (store) => [store.getAllKeys(range), store.getAll(range)] as const,
    );
    return keys.result.map((key, index) => [key as string, values.result[index] as Value]);
  }

  /** Runs `change` in one atomic read-write transaction. */
  async write(change: (store: IDBObjectStore) => void): Promise<void> {
    await this.runTransaction("readwrite", change);
  }

  private async runTransaction<Result>(
    mode: IDBTransactionMode,
    request: (store: IDBObjectStore) => Result,
  ): Promise<Result> {
    try {
      const database = await (this.connection ??= this.open());
      return await new Promise<Result>((resolve, reject) => {
        const transaction = database.transaction(this.storeName, mode, { durability: "strict" });
        const result = request(transaction.objectStore(this.storeName));
        transaction.oncomplete = (): void => resolve(result);
        transaction.onabort = (): void => reject(transaction.error);
      });
    } catch (error) {
      // A browser may close the connection of a hidden page, so the next call opens a new one.
      this.connection = undefined;
      throw error;
    }
  }

  private open(): Promise<IDBDatabase> {
    return new Promise((resolve, reject) => {
      const request = indexedDB.open(this.name);
      request.onupgradeneeded = (): unknown => request.result.createObjectStore(this.storeName);
      request.onsuccess = (): void => resolve(request.result);
      request.onerror = (): void => reject(request.error);
    });
  }
}
