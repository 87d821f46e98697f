import { useEffect, useState } from "preact/hooks";

export type Connection = "connected" | "disconnected" | "signed-out";

let current: Connection = "connected";
const listeners = new Set<(connection: Connection) => void>();

export function noteConnection(connection: Connection): void {
  current = connection;
  for (const listener of listeners) listener(connection);
}

/** How the latest request fared. */
export function useConnection(): Connection {
  const [connection, setConnection] = useState(current);
  useEffect(() => {
    listeners.add(setConnection);
    setConnection(current);
    return () => void listeners.delete(setConnection);
  }, []);
  return connection;
}
