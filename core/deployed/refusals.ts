import { AirflowError } from "./api.ts";

/** For a part that the whole can do without. If Airflow refuses it, that is noted in `unseen`, under its subject. */
export async function unlessRefused<T>(
  unseen: Map<string, string>,
  subject: string,
  read: () => Promise<T>,
): Promise<T | undefined> {
  try {
    return await read();
  } catch (error) {
    // With no reply, or no valid token, no other request would fare better.
    if (!(error instanceof AirflowError) || error.status === undefined || error.status === 401) throw error;
    unseen.set(subject, `${subject} could not be read. ${error.message}`);
    return undefined;
  }
}
