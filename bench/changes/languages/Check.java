// Runs javac once for each line of standard input, which is `listing` or `errors`, and ends each answer with `done`.
// The arguments are the class path and the source files. listing.mjs describes the listing.
import com.sun.source.tree.*;
import com.sun.source.util.*;
import com.sun.tools.javac.tree.JCTree;
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.lang.model.element.*;
import javax.lang.model.util.ElementFilter;
import javax.tools.*;

public class Check extends TreePathScanner<Void, Void> {
  static final PrintWriter out = new PrintWriter(System.out, false, StandardCharsets.UTF_8);

  public static void main(String[] words) throws IOException {
    var compiler = ToolProvider.getSystemJavaCompiler();
    var options = List.of("-cp", words[0], "-proc:none", "-Xmaxerrs", "100000", "-XDshould-stop.ifError=FLOW");
    for (var input = new Scanner(System.in); input.hasNextLine(); out.flush()) {
      var isListing = input.nextLine().equals("listing");
      try (var disk = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8)) {
        var found = new DiagnosticCollector<JavaFileObject>();
        var sources = disk.getJavaFileObjects(Arrays.copyOfRange(words, 1, words.length));
        var task = (JavacTask) compiler.getTask(null, disk, found, options, null, sources);
        var units = task.parse();
        task.analyze();
        if (isListing) new Check(task).list(units);
        for (var one : found.getDiagnostics()) {
          if (isListing || one.getKind() != Diagnostic.Kind.ERROR || one.getSource() == null) continue;
          print("error", one.getSource().getName(), one.getCode());
        }
      }
      print("done");
    }
  }

  static void print(Object... fields) {
    out.println(Arrays.stream(fields).map(String::valueOf).collect(Collectors.joining("\t")));
  }

  final JavacTask task;
  final Trees trees;
  final Map<Element, String> places = new HashMap<>();
  final List<Map.Entry<String, Element>> bindings = new ArrayList<>();
  final List<List<Element>> kin = new ArrayList<>();
  CompilationUnitTree unit;
  String path, text;

  Check(JavacTask task) {
    this.task = task;
    trees = Trees.instance(task);
  }

  void list(Iterable<? extends CompilationUnitTree> units) throws IOException {
    for (var one : units) {
      unit = one;
      path = one.getSourceFile().getName();
      text = one.getSourceFile().getCharContent(true).toString();
      print("judged", path);
      scan(one, null);
    }
    for (var one : bindings) print("bind", one.getKey(), targetOf(one.getValue()));
    for (var pair : kin) print("kin", targetOf(pair.get(0)), targetOf(pair.get(1)));
  }

  String targetOf(Element element) {
    return places.getOrDefault(element, "outside " + element.getEnclosingElement() + "." + element);
  }

  int startOf(Tree tree) {
    return (int) trees.getSourcePositions().getStartPosition(unit, tree);
  }

  int endOf(Tree tree) {
    return (int) trees.getSourcePositions().getEndPosition(unit, tree);
  }

  Element current() {
    return trees.getElement(getCurrentPath());
  }

  /** What the compiler made up has no end, or is not written at its place. */
  boolean bind(Name name, int at, Element element) {
    if (element == null || endOf(getCurrentPath().getLeaf()) < 0 || !text.startsWith(name.toString(), at)) return false;
    if (element.asType().getKind() == javax.lang.model.type.TypeKind.ERROR) return false;
    var isConstructor = element.getKind() == ElementKind.CONSTRUCTOR;
    return bindings.add(Map.entry(path + ":" + at, isConstructor ? element.getEnclosingElement() : element));
  }

  void define(Tree tree, String kind, Name name, int at, int body, int members) {
    var element = current();
    if (!bind(name, at, element)) return;
    places.put(element, path + ":" + at);
    var holder = element.getEnclosingElement();
    var owner = holder instanceof TypeElement ? holder.getSimpleName().toString() : "";
    if (owner.isEmpty() && !(holder instanceof PackageElement)) return;
    print("define", path, kind, name, owner, at, startOf(tree), endOf(tree), body, members);
  }

  @Override
  public Void visitClass(ClassTree tree, Void none) {
    var header = Pattern.compile("(?:class|interface|enum)\\s+(" + Pattern.quote(tree.getSimpleName() + "") + ")\\b");
    var found = header.matcher(text);
    if (!tree.getSimpleName().isEmpty() && found.find(Math.max(startOf(tree), endOf(tree.getModifiers())))) {
      var members = tree.getKind() == Tree.Kind.INTERFACE ? text.indexOf('{', found.end()) + 1 : -1;
      define(tree, "type", tree.getSimpleName(), found.start(1), -1, members);
    }
    if (current() instanceof TypeElement type) joinOverrides(type);
    return super.visitClass(tree, none);
  }

  void joinOverrides(TypeElement type) {
    var lineage = new ArrayList<Element>(List.of(type));
    var namesakes = new HashMap<Name, List<ExecutableElement>>();
    for (var index = 0; index < lineage.size(); index++) {
      for (var method : ElementFilter.methodsIn(lineage.get(index).getEnclosedElements())) {
        namesakes.computeIfAbsent(method.getSimpleName(), name -> new ArrayList<>()).add(method);
      }
      for (var base : task.getTypes().directSupertypes(lineage.get(index).asType())) {
        var element = task.getTypes().asElement(base);
        if (element != null && !lineage.contains(element)) lineage.add(element);
      }
    }
    for (var methods : namesakes.values()) {
      for (var one : methods) {
        for (var other : methods) if (task.getElements().overrides(one, other, type)) kin.add(List.of(one, other));
      }
    }
  }

  @Override
  public Void visitMethod(MethodTree tree, Void none) {
    var at = ((JCTree) tree).pos;
    if (tree.getReturnType() != null) {
      define(tree, "method", tree.getName(), at, tree.getBody() == null ? -1 : startOf(tree.getBody()) + 1, -1);
    } else if (endOf(tree) >= 0 && current() != null) {
      places.put(current(), path + ":" + at);
      kin.add(List.of(current(), current().getEnclosingElement()));
    }
    return super.visitMethod(tree, none);
  }

  @Override
  public Void visitVariable(VariableTree tree, Void none) {
    var at = ((JCTree) tree).pos;
    var element = current();
    if (element != null && element.getKind().isField()) {
      var isConstant = element.getModifiers().containsAll(Set.of(Modifier.STATIC, Modifier.FINAL));
      var kind = element.getKind() == ElementKind.ENUM_CONSTANT ? "enumMember" : isConstant ? "constant" : "field";
      define(tree, kind, tree.getName(), at, -1, -1);
    } else {
      bind(tree.getName(), at, element);
    }
    return super.visitVariable(tree, none);
  }

  @Override
  public Void visitIdentifier(IdentifierTree tree, Void none) {
    bind(tree.getName(), startOf(tree), current());
    return null;
  }

  @Override
  public Void visitMemberReference(MemberReferenceTree tree, Void none) {
    bind(tree.getName(), endOf(tree) - tree.getName().length(), current());
    return super.visitMemberReference(tree, none);
  }

  @Override
  public Void visitMemberSelect(MemberSelectTree tree, Void none) {
    var name = tree.getIdentifier();
    var at = endOf(tree) - name.length();
    var isStaticImport = getCurrentPath().getParentPath().getLeaf() instanceof ImportTree one && one.isStatic();
    if (!isStaticImport) {
      bind(name, at, current());
    } else if (trees.getElement(new TreePath(getCurrentPath(), tree.getExpression())) instanceof TypeElement type) {
      for (var member : task.getElements().getAllMembers(type)) {
        if (member.getSimpleName().equals(name)) bind(name, at, member);
      }
    }
    return super.visitMemberSelect(tree, none);
  }
}
