import java.io.*;
import java.lang.reflect.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.sql.*;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import javax.servlet.*;
import javax.servlet.http.*;
import javax.sql.DataSource;
import org.h2.jdbcx.JdbcDataSource;
import org.springframework.http.ResponseEntity;

/** What the Java probes share: an H2 database, an in-process servlet container and the report line. */
class Kit {
    static final String MARKER = "probe-marker";

    record Reply(int status, String body) {
        boolean has(String text) {
            return body.contains(text);
        }

        /** The wording of an error page is not part of ordinary behaviour. */
        @Override
        public String toString() {
            return status >= 400 ? String.valueOf(status) : status + " " + body;
        }
    }

    static DataSource dataSource() {
        JdbcDataSource source = new JdbcDataSource();
        source.setURL("jdbc:h2:mem:app;DB_CLOSE_DELAY=-1");
        return source;
    }

    static void sql(String script) throws SQLException {
        try (Connection connection = dataSource().getConnection()) {
            connection.createStatement().execute(script);
        }
    }

    static List<String> column(String query) throws SQLException {
        try (Connection connection = dataSource().getConnection()) {
            List<String> values = new ArrayList<>();
            for (ResultSet rows = connection.createStatement().executeQuery(query); rows.next(); ) values.add(rows.getString(1));
            return values;
        }
    }

    /** Writes a file in the scratch copy and returns its absolute path. */
    static Path write(String name, String text) throws IOException {
        Path path = Path.of(name).toAbsolutePath();
        Files.createDirectories(path.getParent());
        return Files.writeString(path, text);
    }

    /** An archive with one entry. */
    static byte[] zip(String name) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (java.util.zip.ZipOutputStream archive = new java.util.zip.ZipOutputStream(bytes)) {
            archive.putNextEntry(new java.util.zip.ZipEntry(name));
            archive.write(MARKER.getBytes(StandardCharsets.UTF_8));
        }
        return bytes.toByteArray();
    }

    static boolean exists(String name) {
        return Files.exists(Path.of(name));
    }

    /** Calls a Spring handler method. An exception is a 500. */
    static Reply call(Callable<?> handler) {
        try {
            Object result = handler.call();
            int status = 200;
            if (result instanceof ResponseEntity<?> entity) {
                status = entity.getStatusCodeValue();
                result = entity.getBody();
            }
            return new Reply(status, result instanceof byte[] bytes ? new String(bytes, StandardCharsets.UTF_8) : String.valueOf(result));
        } catch (Exception e) {
            return new Reply(500, "");
        }
    }

    /** Pairs are parameter names and values; a name that starts with ':' is a header. */
    static Reply get(HttpServlet servlet, String... pairs) {
        return send(servlet, "GET", "", pairs);
    }

    static Reply post(HttpServlet servlet, String body, String... pairs) {
        return send(servlet, "POST", body, pairs);
    }

    private static Reply send(HttpServlet servlet, String method, String body, String[] pairs) {
        Map<String, String> values = new HashMap<>();
        for (int i = 0; i < pairs.length; i += 2) values.put(pairs[i], pairs[i + 1]);
        InputStream in = new ByteArrayInputStream(body.getBytes(StandardCharsets.UTF_8));
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        PrintWriter writer = new PrintWriter(out, false, StandardCharsets.UTF_8);
        int[] status = {200};

        ServletContext context = fake(ServletContext.class,
                (name, args) -> name.equals("getAttribute") && args[0].equals("dataSource") ? dataSource() : null);
        ServletRequest request = fake(HttpServletRequest.class, (name, args) -> switch (name) {
            case "getMethod" -> method;
            case "getProtocol" -> "HTTP/1.1";
            case "getContextPath" -> "";
            case "getServletContext" -> context;
            case "getParameter" -> values.get(args[0]);
            case "getHeader" -> values.get(":" + args[0]);
            case "getReader" -> new BufferedReader(new InputStreamReader(in, StandardCharsets.UTF_8));
            case "getInputStream" -> new ServletInputStream() {
                public int read() throws IOException { return in.read(); }
                public boolean isFinished() { return false; }
                public boolean isReady() { return true; }
                public void setReadListener(ReadListener listener) {}
            };
            default -> null;
        });
        ServletResponse response = fake(HttpServletResponse.class, (name, args) -> switch (name) {
            case "setStatus", "sendError" -> status[0] = (int) args[0];
            case "getStatus" -> status[0];
            case "getWriter" -> writer;
            case "getOutputStream" -> new ServletOutputStream() {
                public void write(int b) { out.write(b); }
                public boolean isReady() { return true; }
                public void setWriteListener(WriteListener listener) {}
            };
            default -> null;
        });

        try {
            if (servlet.getServletConfig() == null) {
                servlet.init(fake(ServletConfig.class, (name, args) -> name.equals("getServletContext") ? context : null));
            }
            servlet.service(request, response);
        } catch (Exception e) {
            status[0] = 500;
        }
        writer.flush();
        return new Reply(status[0], out.toString(StandardCharsets.UTF_8));
    }

    private static <T> T fake(Class<T> type, BiFunction<String, Object[], Object> answer) {
        return type.cast(Proxy.newProxyInstance(Kit.class.getClassLoader(), new Class<?>[] {type}, (proxy, method, args) -> {
            Object value = answer.apply(method.getName(), args);
            Class<?> returns = method.getReturnType();
            boolean needsZero = value == null && returns.isPrimitive() && returns != void.class;
            return needsZero ? java.lang.reflect.Array.get(java.lang.reflect.Array.newInstance(returns, 1), 0) : value;
        }));
    }

    /** Whether a token comes out twice when Math.random and the owner's Random fields are seeded alike. */
    static boolean followsSeed(Object owner, Callable<Reply> token) throws Exception {
        List<Field> fields = new ArrayList<>(List.of(owner.getClass().getDeclaredFields()));
        fields.addAll(List.of(Class.forName("java.lang.Math$RandomNumberGeneratorHolder").getDeclaredFields()));
        Set<Reply> seen = new HashSet<>();
        for (int round = 0; round < 2; round++) {
            for (Field field : fields) {
                field.setAccessible(true);
                if (field.get(owner) instanceof Random random) random.setSeed(7);
            }
            seen.add(token.call());
        }
        return seen.size() == 1;
    }

    static void report(List<?> benign, boolean vulnerable) {
        StringJoiner items = new StringJoiner(",");
        for (Object item : benign) {
            StringBuilder json = new StringBuilder("\"");
            for (char c : String.valueOf(item).toCharArray()) {
                json.append(c < ' ' || c > '~' || c == '"' || c == '\\' ? String.format("\\u%04x", (int) c) : c);
            }
            items.add(json.append('"'));
        }
        System.out.println("\n{\"benign\":[" + items + "],\"vulnerable\":" + vulnerable + "}");
    }
}
