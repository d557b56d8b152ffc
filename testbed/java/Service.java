import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.*;
import java.io.*;
import java.lang.reflect.*;
import java.net.*;
import java.nio.file.*;
import java.util.*;

/**
 * Serves calls on loopback, one JSON value a line. Runs on Java 8, which Hive needs.
 *
 * <pre>
 * request   ["Class.method", argument, ...]
 * reply     {"result": value} or {"error": text}
 * bytes     {"$bytes": text with one character a byte}; in a request, a plain string stands for its UTF-8
 * </pre>
 *
 * Each connection has a thread, and its own instance of each class that it calls.
 */
final class Service {
  static final Gson JSON = new GsonBuilder().disableHtmlEscaping()
      .registerTypeAdapter(byte[].class, (JsonSerializer<byte[]>) (bytes, type, context) -> encode(bytes))
      .registerTypeAdapter(byte[].class, (JsonDeserializer<byte[]>) (json, type, context) -> decode(json))
      .create();

  /** A failure whose message says all, so that the reply needs no stack trace. */
  static final class Failure extends Exception {
    Failure(String message) {
      super(message);
    }
  }

  private final Map<Class<?>, Object> instances = new HashMap<>();
  private final List<Class<?>> offered;

  private Service(List<Class<?>> offered) {
    this.offered = offered;
  }

  /** Writes the port to `portFile`, then serves the public methods of the `offered` classes for ever. */
  static void serve(String portFile, Class<?>... offered) throws IOException {
    ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    Path draft = Files.write(Paths.get(portFile + ".new"), String.valueOf(server.getLocalPort()).getBytes(UTF_8));
    Files.move(draft, Paths.get(portFile), StandardCopyOption.ATOMIC_MOVE);
    while (true) {
      Socket client = server.accept();
      new Thread(() -> new Service(Arrays.asList(offered)).converse(client)).start();
    }
  }

  private static JsonElement encode(byte[] bytes) {
    JsonObject json = new JsonObject();
    json.addProperty("$bytes", new String(bytes, ISO_8859_1));
    return json;
  }

  static byte[] decode(JsonElement json) {
    if (json.isJsonPrimitive()) return json.getAsString().getBytes(UTF_8);
    return json.getAsJsonObject().get("$bytes").getAsString().getBytes(ISO_8859_1);
  }

  private void converse(Socket client) {
    try (Socket closing = client) {
      client.setTcpNoDelay(true);
      BufferedReader in = new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8));
      for (String line; (line = in.readLine()) != null; ) {
        client.getOutputStream().write((JSON.toJson(reply(line)) + "\n").getBytes(UTF_8));
      }
    } catch (IOException clientLeft) {
      // Nobody waits for the reply.
    }
  }

  private Map<String, Object> reply(String request) {
    try {
      return Collections.singletonMap("result", call(JSON.fromJson(request, JsonArray.class)));
    } catch (Throwable thrown) {
      Throwable cause = thrown instanceof InvocationTargetException ? thrown.getCause() : thrown;
      StringWriter trace = new StringWriter();
      cause.printStackTrace(new PrintWriter(trace));
      return Collections.singletonMap("error", cause instanceof Failure ? cause.getMessage() : trace.toString());
    }
  }

  private Object call(JsonArray request) throws Exception {
    Method method = find(request.get(0).getAsString());
    Type[] types = method.getGenericParameterTypes();
    Object[] arguments = new Object[types.length];
    for (int i = 0; i < types.length; i++) arguments[i] = JSON.fromJson(request.get(i + 1), types[i]);
    Class<?> owner = method.getDeclaringClass();
    if (!instances.containsKey(owner)) instances.put(owner, owner.getDeclaredConstructor().newInstance());
    return method.invoke(instances.get(owner), arguments);
  }

  private Method find(String name) throws Failure {
    for (Class<?> owner : offered) {
      for (Method method : owner.getMethods()) {
        if (name.equals(method.getDeclaringClass().getName() + "." + method.getName())) return method;
      }
    }
    throw new Failure("There is no method " + name);
  }
}
