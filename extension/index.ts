// The entry is in a folder of our name because pi lists a local extension by its folder.
export { default } from "./pi-codegraph-native/index.ts";
