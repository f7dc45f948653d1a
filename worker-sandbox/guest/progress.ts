/** The limit of time is each file's, and not a whole project's. A host that can be told so sets this. */
export const progress = { onFileStart(): void {} };
