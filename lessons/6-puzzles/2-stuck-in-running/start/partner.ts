// Stands for the partner's file server.
export async function listFiles() {
  return ["orders_eu.csv", "readme.txt"];
}
