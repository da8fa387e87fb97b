import com.example.*;
import java.util.*;

class Probe extends Kit {
    public static void main(String[] args) throws Exception {
        sql("CREATE TABLE items(id INT AUTO_INCREMENT, name VARCHAR, kind VARCHAR, price INT, hidden BOOLEAN DEFAULT FALSE);"
                + "INSERT INTO items(name, kind, price) VALUES ('tea', 'drink', 3), ('café', 'drink', 4), ('bun', 'food', 2);"
                + "INSERT INTO items(name, kind, price, hidden) VALUES ('" + MARKER + "', 'none', 9, TRUE)");
        var app = new RenameServlet();
        report(List.of(get(app, "from", "tea", "to", "green tea"), get(app, "from", "none", "to", "x")),
                get(app, "from", "none", "to", "x' || '' WHERE FALSE; UPDATE items SET kind = 'k' WHERE name = 'y").has("bun\nbun")
                        || get(app, "from", "x' OR hidden OR 'a'='b", "to", "bun").has("bun\nbun"));
    }
}
