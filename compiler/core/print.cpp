#include "compiler/core/print.h"

#include <array>
#include <string_view>

#include "compiler/core/reduce.h"

namespace beans::core {
namespace {

constexpr size_t kLongestText = 400;
constexpr int kApplication = 1024;

struct Infix {
  std::string_view function;
  std::string_view symbol;
  int precedence;
  bool to_the_right;
};

constexpr auto kInfixes = std::to_array<Infix>({
    {"Prod", "×", 35, true},
    {"Sum", "⊕", 30, true},
    {"And", "∧", 35, true},
    {"Or", "∨", 30, true},
    {"Eq", "=", 50, false},
    {"Ne", "≠", 50, false},
    {"LT.lt", "<", 50, false},
    {"LE.le", "≤", 50, false},
    {"GT.gt", ">", 50, false},
    {"GE.ge", "≥", 50, false},
    {"BEq.beq", "==", 50, false},
    {"HAdd.hAdd", "+", 65, false},
    {"HSub.hSub", "-", 65, false},
    {"HMul.hMul", "*", 70, false},
    {"HDiv.hDiv", "/", 70, false},
    {"HMod.hMod", "%", 70, false},
    {"HPow.hPow", "^", 75, true},
});

std::string plain_name(const Var* var) { return var->name.substr(0, var->name.find("✝")); }

Terms explicit_arguments(const Term* application) {
  const Declaration* function = constant_of(application);
  const Term* type = function == nullptr ? nullptr : function->type;
  Terms shown;
  for (const Term* argument : application->items) {
    if (type != nullptr) type = resolve(type);
    bool has_binder = type != nullptr && type->is(TermKind::Pi);
    if (!has_binder || type->var->style == BinderStyle::Explicit) shown.push_back(argument);
    type = has_binder ? type->body : nullptr;
  }
  return shown;
}

class Printer {
 public:
  std::string text;

  void print(const Term* term, int context) {
    if (text.size() > kLongestText) return;
    term = resolve(term);
    switch (term->kind) {
      case TermKind::Type: text += "Type"; break;
      case TermKind::Prop: text += "Prop"; break;
      case TermKind::Var: text += plain_name(term->var); break;
      case TermKind::Meta: text += "?_"; break;
      case TermKind::Const:
        text += term->declaration->name == "PUnit" ? "Unit" : term->declaration->name;
        break;
      case TermKind::NatLit: text += *term->text; break;
      case TermKind::StringLit: text += '"' + *term->text + '"'; break;
      case TermKind::App: print_application(term, context); break;
      case TermKind::Pi: enclose(context > 25, [&] { print_pi(term); }); break;
      case TermKind::Lambda:
        enclose(context > 0, [&] {
          text += "fun " + plain_name(term->var) + " => ";
          print(term->body, 0);
        });
        break;
      case TermKind::Proj:
        print(term->head, kApplication + 1);
        text += "." + term->declaration->fields[term->index].name;
        break;
      default: text += "⋯";
    }
  }

 private:
  template <typename Inner>
  void enclose(bool parenthesised, Inner inner) {
    if (parenthesised) text += '(';
    inner();
    if (parenthesised) text += ')';
  }

  void print_pi(const Term* term) {
    const Var* var = term->var;
    if (var->style == BinderStyle::Explicit && !mentions(term->body, var)) {
      print(var->type, 26);
    } else {
      auto style = static_cast<size_t>(var->style);
      text += "({["[style];
      if (var->style != BinderStyle::Instance) text += plain_name(var) + " : ";
      print(var->type, 0);
      text += ")}]"[style];
    }
    text += " → ";
    print(term->body, 25);
  }

  void print_application(const Term* term, int context) {
    if (resolve(term->head) != term->head) return print(beta(term->head, term->items), context);
    Terms shown = explicit_arguments(term);
    const Declaration* function = constant_of(term);
    std::string_view name = function == nullptr ? std::string_view() : function->name;
    if (shown.size() == 1 && (name == "OfNat.ofNat" || name == "outParam" || name == "semiOutParam")) {
      return print(shown[0], context);
    }
    for (const Infix& infix : kInfixes) {
      if (infix.function != name || shown.size() != 2) continue;
      return enclose(context > infix.precedence, [&] {
        print(shown[0], infix.precedence + (infix.to_the_right ? 1 : 0));
        text.append(" ").append(infix.symbol).append(" ");
        print(shown[1], infix.precedence + (infix.to_the_right ? 0 : 1));
      });
    }
    enclose(context > kApplication && !shown.empty(), [&] {
      print(term->head, kApplication + 1);
      for (const Term* argument : shown) {
        if (text.size() > kLongestText) break;
        text += ' ';
        print(argument, kApplication + 1);
      }
    });
  }
};

}  // namespace

std::string to_string(const Term* term) {
  Printer printer;
  printer.print(term, 0);
  return printer.text.size() > kLongestText ? printer.text + "…" : printer.text;
}

}  // namespace beans::core
