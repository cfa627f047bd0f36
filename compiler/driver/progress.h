// A line of standard error that says how far a long job has come.
#pragma once

#include <string>

namespace beans::driver {

// Seconds on a steady clock.
double now();

// On a terminal the line is overwritten, and cleared at the end.
class Progress {
 public:
  enum class Manner : unsigned char {
    Always,  // off a terminal, it is repeated now and then
    IfSlow,  // only on a terminal, and after two seconds
  };

  explicit Progress(Manner manner = Manner::Always) : manner_(manner) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  void show(const std::string& text);
  void clear();

 private:
  Manner manner_;
  bool on_screen_ = false;
  double quiet_since_ = now();
};

}  // namespace beans::driver
