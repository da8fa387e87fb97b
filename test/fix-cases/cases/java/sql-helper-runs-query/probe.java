import com.example.*;
import java.util.*;

class Probe extends Kit {
    public static void main(String[] args) throws Exception {
        sql("CREATE TABLE items(id INT AUTO_INCREMENT, name VARCHAR, kind VARCHAR, price INT, hidden BOOLEAN DEFAULT FALSE);"
                + "INSERT INTO items(name, kind, price) VALUES ('tea', 'drink', 3), ('café', 'drink', 4), ('bun', 'food', 2);"
                + "INSERT INTO items(name, kind, price, hidden) VALUES ('" + MARKER + "', 'none', 9, TRUE)");
        var app = new KindController();
        report(List.of(call(() -> app.ofKind("drink")), call(() -> app.all())),
                call(() -> app.ofKind("x' OR hidden OR 'a'='b")).has(MARKER));
    }
}
