import com.example.*;
import java.util.*;

class Probe extends Kit {
    public static void main(String[] args) throws Exception {
        var app = new LoginController();
        report(List.of(call(() -> app.done("/cart?from=a:b")), call(() -> app.done("orders"))),
                call(() -> app.done("https://other.example")).has("other.example")
                        || call(() -> app.done("//other.example")).has("other.example")
                        || call(() -> app.done("/\\other.example")).has("other.example"));
    }
}
