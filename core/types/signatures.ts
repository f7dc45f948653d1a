import type { Signature, Type, TypeChecker, TypeReference } from "typescript";
import { foldName } from "../../sdk/fold-name.ts";
import { cached } from "../cached.ts";
import type { Site, Task } from "../graph/graph.ts";
import { type Compiled, nodeAt } from "./compiled.ts";

/** What a task takes and gives. A type that says nothing, such as `any` or a bare `T`, is left out. */
export interface TaskSignature {
  result: Type | undefined;
  input(name: string): Type | undefined;
}

interface Ends {
  inputs?: Type;
  result?: Type;
}

/** Reads each task's types from its handler, and from its call where the handler is generic or an operator. */
export function signatureReader(compiled: Compiled, sites: Site[]): (task: Task) => TaskSignature {
  const { ts, program } = compiled;
  const checker: TypeChecker = program.getTypeChecker();
  const { Any, Unknown, Instantiable } = ts.TypeFlags;
  const endsBySite = new Map<number, Ends>();

  function firstParameter(signature: Signature | undefined): Type | undefined {
    const parameter = signature?.parameters[0];
    return parameter && checker.getNonNullableType(checker.getTypeOfSymbol(parameter));
  }

  function readEnds(site: Site | undefined): Ends {
    const node = nodeAt(compiled, site);
    if (!node) return {};
    if (!ts.isCallExpression(node)) {
      const signature = checker.getSignatureFromDeclaration(node);
      const result = signature && checker.getAwaitedType(signature.getReturnType());
      return { inputs: firstParameter(signature), result };
    }
    const [factory] = checker.getTypeAtLocation(node.expression).getCallSignatures();
    const reference = factory?.getReturnType();
    if (reference?.symbol?.name !== "TaskRef") return {};
    const inputs = firstParameter(factory)?.aliasTypeArguments?.[0];
    return { inputs, result: checker.getTypeArguments(reference as TypeReference)[0] };
  }

  function endsAt(site: number): Ends {
    return cached(endsBySite, site, () => readEnds(sites[site]));
  }

  const saysSomething = (type: Type | undefined): boolean =>
    type !== undefined && !(type.flags & (Any | Unknown | Instantiable));

  function propertyOf(inputs: Type | undefined, name: string): Type | undefined {
    const property =
      inputs?.getProperty(name) ??
      inputs?.getProperties().find((each) => foldName(each.name) === foldName(name));
    return property ? checker.getTypeOfSymbol(property) : inputs?.getStringIndexType();
  }

  return ({ handlers, called, kind }) => {
    const ofHandlers = handlers.map(endsAt);
    const ofCall = (): Ends => (called?.length ? endsAt(called[0]!) : {});
    // A request's functions make its text, not its result.
    const returned = kind === "approval" || kind === "hitl" ? undefined : ofHandlers[0]?.result;
    return {
      result: saysSomething(returned) ? returned : [ofCall().result].find(saysSomething),
      input: (name) =>
        ofHandlers.map(({ inputs }) => propertyOf(inputs, name)).find(saysSomething) ??
        [propertyOf(ofCall().inputs, name)].find(saysSomething),
    };
  };
}
